#include "draw/light/block_lighter.hpp"

#include "core/image/srgb.hpp"
#include "draw/light/materials.hpp"

#include <cstring>

namespace seedreel {
namespace {

/// Computes where to look each ray up in the panorama. In `places`, x and y are the octahedral coordinates,
/// and z is the blur level for the ray's spread plus `more_blur` radians.
SEEDREEL_VECTOR_CODE void find_places(const Room& __restrict room, const PointTriples& __restrict rays,
                                      const PointValues& __restrict spread, float more_blur,
                                      std::size_t count, PointTriples& __restrict places) {
    const auto& [x, y, z] = room.panorama_axes;
    for (std::size_t i = 0; i < count; ++i) {
        const auto [u, v] = unfolded({dot(rays[i], x), dot(rays[i], y), dot(rays[i], z)});
        places.set(i, {u, v, Panorama::level_for(blur_of(spread[i]) + more_blur)});
    }
}

/// Fills in the light from the room's panorama that the `present` materials need at each point. The points'
/// `reflection` and `spread` must be set already, and for metal also `mirrored` and `second_ray`.
void look_up_panorama(const Room& room, Materials present, LitPoints& points) {
    const Panorama& panorama = *room.panorama;
    PointTriples places;
    const auto look_up = [&](const PointTriples& rays, float more_blur, PointTriples& light, const auto& at) {
        find_places(room, rays, points.spread, more_blur, points.padded_count(), places);
        for (std::size_t i = 0; i < points.count; ++i) {
            light.set(i, color_of(at(i) * room.panorama_strength));
        }
    };
    const auto radiance = [&](std::size_t i) {
        return panorama.radiance(places.x[i], places.y[i], places.z[i]);
    };
    if (present.has(Material::plastic) || present.has(Material::clay)) {
        look_up(points.normal, 0, points.irradiance,
                [&](std::size_t i) { return panorama.irradiance(places.x[i], places.y[i]); });
    }
    look_up(points.reflection, 0, points.radiance, radiance);
    if (present.has(Material::metal)) {
        // A reflected pipe is small, so it compresses the room further and needs more blur.
        look_up(points.second_ray, 0.16F, points.second_radiance,
                [&](std::size_t i) { return points.mirrored.share[i] > 0 ? radiance(i) : Rgba{}; });
    }
}

/// A table from a 7-bit sRGB level to linear light.
constexpr auto light_of_seven_bits = [] {
    std::array<float, 128> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        table[i] = static_cast<float>(light_of(static_cast<std::uint8_t>(2 * i + i / 64)));
    }
    return table;
}();

/// Converts points from screen space to the light's axes, and computes their `to_eye`, `reflection` and
/// `spread`. On entry, a position holds the pixel's x and y and the depth. A normal holds its x and y in the
/// ViewBasis, and as z its variation within the pixel.
SEEDREEL_VECTOR_CODE void unproject(const LitScene& __restrict scene, LitPoints& __restrict points) {
    const float least_spread = reflection_spread(scene.room.roughness);
    for (std::size_t i = 0, count = points.padded_count(); i < count; ++i) {
        const Float3 pixel = points.position[i];
        const Float3 ray = scene.ray_through(pixel.x, pixel.y);
        const Float3 to_eye = unit(ray) * -1;
        const Float3 right = unit(scene.right - to_eye * dot(scene.right, to_eye));
        const Float3 up = cross(to_eye, right);
        const Float3 stored = points.normal[i];
        const float facing = std::sqrt(greatest(1 - stored.x * stored.x - stored.y * stored.y, 0.004F));
        const Float3 normal = right * stored.x + up * stored.y + to_eye * facing;
        points.position.set(i, scene.eye + ray * pixel.z);
        points.normal.set(i, normal);
        points.to_eye.set(i, to_eye);
        points.reflection.set(i, normal * (2 * facing) - to_eye);
        // The spread keeps a reflected lamp's edge at least a pixel wide, so that it does not alias. On a
        // thin ring or a bolt the normal turns faster than on a pipe, so the measured variation counts too.
        points.spread[i] =
            least_spread + greatest(1.3F * scene.turn_per_pixel * pixel.z, stored.z) / (facing + 0.1F);
    }
}

/// Returns the fog's opacity at a distance, from 0 to 1. Fog begins a quarter of the way through its range,
/// measured in inverse depth, and then thickens quadratically.
SEEDREEL_INLINE float fog_at(const LitScene& scene, float distance) {
    const float way = (1 - scene.fog_near / distance) * (scene.fog_far / (scene.fog_far - scene.fog_near));
    return scene.fog * squared(saturate((4 * way - 1) * (1.0F / 3)));
}

/// Composites both depth layers of solids, with their fog, over the backdrop in `pixels`. In an opaque image
/// the levels are averaged as squares, which is close to averaging linear light.
template <bool IsOpaque>
SEEDREEL_INLINE void resolve_as(const LitScene& scene, const std::array<VisibleSurfaces, 2>& depth_layers,
                                const std::array<Float3Array<block_pixels>, 2>& solids,
                                BlockLevels& __restrict pixels) {
    for (std::size_t i = 0; i < block_pixels; ++i) {
        const float uncovered = 1 - depth_layers[0].coverage[i] - depth_layers[1].coverage[i];
        Float3 sum = (IsOpaque ? pixels.color[i] * pixels.color[i] : pixels.color[i]) * uncovered;
        float alpha = pixels.alpha[i] * uncovered;
#pragma GCC unroll 2
        for (std::size_t depth_layer = 0; depth_layer < 2; ++depth_layer) {
            const float fog = fog_at(scene, depth_layers[depth_layer].distance[i]);
            const Float3 color = mix(solids[depth_layer][i], scene.background, fog);
            sum = sum + (IsOpaque ? color * color : color) * depth_layers[depth_layer].coverage[i];
            alpha += 255 * (1 - fog) * depth_layers[depth_layer].coverage[i];
        }
        pixels.color.set(i, IsOpaque ? Float3{std::sqrt(sum.x), std::sqrt(sum.y), std::sqrt(sum.z)} : sum);
        pixels.alpha[i] = IsOpaque ? 255 : alpha;
    }
}

SEEDREEL_VECTOR_CODE void lay_solids_over(const LitScene& __restrict scene,
                                          const std::array<VisibleSurfaces, 2>& __restrict depth_layers,
                                          const std::array<Float3Array<block_pixels>, 2>& __restrict solids,
                                          BlockLevels& __restrict pixels) {
    scene.is_opaque ? resolve_as<true>(scene, depth_layers, solids, pixels)
                    : resolve_as<false>(scene, depth_layers, solids, pixels);
}

template <class Pixel> using BlockPixels = AlignedArray<Pixel, block_pixels>;

/// Rounds a block's levels to 8 bits. They are dithered, because a soft shadow spans few levels and would
/// show bands.
SEEDREEL_VECTOR_CODE void encode_block(const BlockLevels& __restrict pixels, Rect block,
                                       BlockPixels<std::uint32_t>& __restrict words) {
    for (int i = 0; i < int{block_pixels}; ++i) {
        const auto pixel = static_cast<std::size_t>(i);
        const float rounding =
            0.5F + 0.98F * dither_at(block.left + i % int{block_side}, block.top + i / int{block_side});
        const auto byte = [rounding](float level) {
            return static_cast<std::uint32_t>(static_cast<int>(least(greatest(level + rounding, 0), 255)));
        };
        words[pixel] = byte(pixels.color.x[pixel]) | byte(pixels.color.y[pixel]) << 8U |
                       byte(pixels.color.z[pixel]) << 16U | byte(pixels.alpha[pixel]) << 24U;
    }
}

/// Converts a block's levels to linear RGBA. The levels are square roots of linear light, which were
/// multiplied by alpha after the root was taken.
SEEDREEL_VECTOR_CODE void encode_block(const BlockLevels& __restrict pixels, Rect /*block*/,
                                       BlockPixels<LinearRgba>& __restrict lights) {
    for (std::size_t i = 0; i < block_pixels; ++i) {
        lights[i].color = pixels.color[i] * pixels.color[i] * (1 / (255 * greatest(pixels.alpha[i], 0.01F)));
        lights[i].alpha = least(pixels.alpha[i] / 255, 1);
    }
}

/// The type in which `encode_block` writes a `Pixel`.
template <class Pixel>
using Encoded = std::conditional_t<std::is_same_v<Pixel, LinearRgba>, LinearRgba, std::uint32_t>;

/// Returns the index of the quad that holds a pixel of a block, or a member of a cluster.
constexpr std::size_t quad_of(std::size_t pixel) {
    return pixel % block_pixels / (2 * block_side) * (block_side / 2) + pixel % block_side / 2;
}

/// Returns the distance in pixels between the points at which the backdrop is lit. In a large frame a shadow
/// spans many pixels, so it can be wider.
int backdrop_spacing(Size frame) {
    return std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(frame.short_side() / 256))), 1,
                      4);
}

/// Fills a block's pixels by bilinear interpolation in a square lattice of values, and adds `base` to each.
/// The lattice's points are `spacing` pixels apart.
SEEDREEL_VECTOR_CODE void interpolate(const PointValues& __restrict lattice, std::size_t spacing, float base,
                                      std::array<float, block_pixels>& __restrict pixels) {
    const std::size_t side = block_side / spacing + 1;
    const float step = 1 / static_cast<float>(spacing);
    std::array<std::array<float, block_side>, block_side + 1> rows;
    for (std::size_t row = 0; row < side; ++row) {
        for (std::size_t column = 0, x = 0; column + 1 < side; ++column) {
            for (float t = 0; t < 1; t += step) {
                rows[row][x++] =
                    base + mix(lattice[row * side + column], lattice[row * side + column + 1], t);
            }
        }
    }
    for (std::size_t row = 0, y = 0; row + 1 < side; ++row) {
        for (float t = 0; t < 1; t += step, ++y) {
            for (std::size_t x = 0; x < block_side; ++x) {
                pixels[y * block_side + x] = mix(rows[row][x], rows[row + 1][x], t);
            }
        }
    }
}

SEEDREEL_VECTOR_CODE bool is_covered(const std::array<VisibleSurfaces, 2>& depth_layers) {
    int gaps = 0;
    for (std::size_t i = 0; i < block_pixels; ++i) {
        gaps += depth_layers[0].coverage[i] + depth_layers[1].coverage[i] < 1 ? 1 : 0;
    }
    return gaps == 0;
}

} // namespace

void BlockLighter::find_shadowing(const LitScene& scene, const OccluderIndex& index,
                                  const PointBounds& bounds) {
    found_.clear();
    if (scene.room.key_presence > 0) {
        index.find_shadowing(bounds, found_);
    }
}

/// Lights the backdrop into `behind_`, and returns the bounds of the lit points. Light varies slowly over the
/// backdrop, so it is computed only every `spacing` pixels and interpolated.
PointBounds BlockLighter::light_backdrop(const LitScene& scene, const OccluderIndex& index, Rect block,
                                         int spacing) {
    // The floor is taken to end at this depth, so that points near the horizon stay finite.
    constexpr float farthest = 4000;
    points_.count = 0;
    for (int y = block.top; y <= block.top + int{block_side}; y += spacing) {
        for (int x = block.left; x <= block.left + int{block_side}; x += spacing) {
            const Float3 ray = scene.ray_through(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
            const float descent = greatest(-dot(ray, scene.room.backdrop), scene.eye_height / farthest);
            points_.position.set(points_.count, scene.eye + ray * (scene.eye_height / descent));
            points_.normal.set(points_.count++, scene.room.backdrop);
        }
    }
    const PointBounds bounds = points_.bounds();
    find_shadowing(scene, index, bounds);
    const bool is_shadowed = !found_.empty();
    cast_shadows(points_, found_, scene.softness, points_.key_light);
    index.find_near(bounds, found_);
    if (!is_shadowed && found_.empty()) {
        return bounds;
    }
    block_sky(points_, found_, points_.sky);

    // On a transparent background a shadow is black. Its alpha is chosen to darken a pale background as much
    // as the real shadow would.
    constexpr float pale = 0.7F;
    constexpr float pale_level = 218;
    const bool glows = scene.material == Material::glow;
    Room room = scene.room;
    room.background = scene.is_opaque ? room.background : grey(glows ? 0 : pale);
    shade_backdrop(room, glows, points_, shaded_);
    const auto step = static_cast<std::size_t>(spacing);
    if (!scene.is_opaque) {
        PointValues alpha;
        for (std::size_t i = 0; i < points_.count; ++i) {
            alpha[i] = glows ? greatest(shaded_[i]) : greatest(-shaded_.y[i], 0) * (255 / pale_level);
            shaded_.set(i, glows ? shaded_[i] : Float3{});
        }
        interpolate(alpha, step, 0, behind_.alpha);
    }
    interpolate(shaded_.x, step, scene.background.x, behind_.color.x);
    interpolate(shaded_.y, step, scene.background.y, behind_.color.y);
    interpolate(shaded_.z, step, scene.background.z, behind_.color.z);
    return bounds;
}

std::span<BlockLighter::Cluster> BlockLighter::find_surfaces(const LitScene& scene, BlockSamples& samples) {
    if (scene.room.levels != Levels::muted) {
        find_normal_ranges(samples, normal_ranges_);
    }
    if (take_nearest_layer(samples, scene.depth_scale, false, depth_layers_[0])) {
        take_nearest_layer(samples, scene.depth_scale, true, depth_layers_[1]);
        return find_clusters(2);
    }
    depth_layers_[1].coverage.fill(0);
    depth_layers_[1].distance.fill(1);
    return find_clusters(1);
}

std::span<BlockLighter::Cluster> BlockLighter::find_clusters(std::size_t depth_layers) {
    constexpr float depth_of_a_cluster = 0.4F;
    std::size_t count = 0;
    for (std::size_t depth_layer = 0; depth_layer < depth_layers; ++depth_layer) {
        for (std::size_t pixel = 0; pixel < block_pixels; ++pixel) {
            if (depth_layers_[depth_layer].coverage[pixel] == 0) {
                continue;
            }
            const float distance = depth_layers_[depth_layer].distance[pixel];
            std::size_t chosen = 0;
            while (chosen < count && chosen + 1 < most_clusters &&
                   std::abs(clusters_[chosen].distance - distance) > depth_of_a_cluster) {
                ++chosen;
            }
            Cluster& cluster = clusters_[chosen];
            if (chosen == count) {
                ++count;
                cluster.distance = distance;
                cluster.count = 0;
            }
            cluster.members[cluster.count++] = static_cast<std::uint16_t>(depth_layer * block_pixels + pixel);
        }
    }
    return std::span(clusters_).first(count);
}

/// Computes the ambient occlusion of a cluster's points, once for each 2x2 pixels that see the same surface.
/// Ambient occlusion is the most expensive part of the lighting, and also the smoothest.
void BlockLighter::block_sky_by_quads(const Cluster& cluster) {
    constexpr std::uint16_t none = UINT16_MAX;
    constexpr float alike = 0.97F;
    std::array<std::uint16_t, block_pixels / 4> latest;
    latest.fill(none);
    std::array<std::uint16_t, most_points> shared;
    quads_.count = 0;
    for (std::size_t i = 0; i < points_.count; ++i) {
        std::uint16_t& quad = latest[quad_of(cluster.members[i])];
        if (quad == none || dot(quads_.normal[quad], points_.normal[i]) < alike) {
            quad = static_cast<std::uint16_t>(quads_.count++);
            quads_.position.set(quad, points_.position[i]);
            quads_.normal.set(quad, points_.normal[i]);
        }
        shared[i] = quad;
    }
    block_sky(quads_, found_, quad_sky_);
    for (std::size_t i = 0; i < points_.count; ++i) {
        points_.sky.share[i] = quad_sky_.share[shared[i]];
        points_.sky.color.set(i, quad_sky_.color[shared[i]]);
    }
}

Materials BlockLighter::gather_points(const LitScene& scene, Rect block, const Cluster& cluster) {
    Materials present;
    points_.count = cluster.count;
    for (std::size_t i = 0; i < points_.padded_count(); ++i) {
        const std::size_t member = cluster.members[std::min(i, cluster.count - 1)];
        const VisibleSurfaces& depth_layer = depth_layers_[member / block_pixels];
        const std::size_t pixel = member % block_pixels;
        const int x = block.left + static_cast<int>(pixel % block_side);
        const int y = block.top + static_cast<int>(pixel / block_side);
        std::uint32_t color = depth_layer.color[pixel];
        if (!scene.material) {
            // This decodes the material that `marked_with` put in the colour. The freed bits then repeat each
            // channel's highest bit, so that white stays white.
            constexpr std::uint32_t marks = 1U | 1U << 14U;
            materials_[i] = static_cast<Material>((color & 1U) | (color >> 13U & 2U));
            present.add(materials_[i]);
            color = (color & ~marks) | (color >> 6U & marks);
        }
        points_.position.set(
            i, {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, depth_layer.distance[pixel]});
        points_.normal.set(i,
                           {depth_layer.normal_x[pixel], depth_layer.normal_y[pixel], normal_ranges_[pixel]});
        points_.albedo.set(i, {light_of_seven_bits[color & 127U], light_of_seven_bits[color >> 7U & 127U],
                               light_of_seven_bits[color >> 14U]});
    }
    unproject(scene, points_);
    present.add(scene.material.value_or(materials_[0]));
    return present;
}

PointBounds BlockLighter::light_cluster(const LitScene& scene, const OccluderIndex& index, Rect block,
                                        const Cluster& cluster, bool shares_sky) {
    const Materials present = gather_points(scene, block, cluster);
    const PointBounds bounds = points_.bounds();
    const Room& room = scene.room;
    if (scene.material != Material::glow) {
        find_shadowing(scene, index, bounds);
        cast_shadows(points_, found_, scene.softness, points_.key_light);
        index.find_near(bounds, found_);
        shares_sky ? block_sky_by_quads(cluster) : block_sky(points_, found_, points_.sky);
    }
    if (present.has(Material::metal)) {
        block_rays(points_, points_.reflection, points_.spread, found_, points_.mirrored,
                   room.panorama != nullptr ? &points_.second_ray : nullptr);
    }
    if (room.panorama != nullptr) {
        look_up_panorama(room, present, points_);
    }
    for (const Material material : {Material::plastic, Material::metal, Material::clay, Material::glow}) {
        if (!present.has(material)) {
            continue;
        }
        shade_solids(room, material, points_, shaded_);
        for (std::size_t i = 0; i < cluster.count; ++i) {
            if (scene.material || materials_[i] == material) {
                solids_[cluster.members[i] / block_pixels].set(cluster.members[i] % block_pixels, shaded_[i]);
            }
        }
    }
    return bounds;
}

std::optional<PointBounds> BlockLighter::composite(const LitScene& scene, const OccluderIndex& index,
                                                   Rect block, bool has_solids, int spacing) {
    behind_.color.x.fill(scene.background.x);
    behind_.color.y.fill(scene.background.y);
    behind_.color.z.fill(scene.background.z);
    behind_.alpha.fill(scene.is_opaque ? 255 : 0);
    std::optional<PointBounds> backdrop;
    if (scene.eye_height > 0 && (!has_solids || !is_covered(depth_layers_))) {
        backdrop = light_backdrop(scene, index, block, spacing);
    }
    if (has_solids) {
        lay_solids_over(scene, depth_layers_, solids_, behind_);
    }
    return backdrop;
}

template <class Pixel>
BlockLighter::Footprint BlockLighter::light(const LitScene& scene, const OccluderIndex& index, Rect block,
                                            BlockSamples* samples, ImageSpan<Pixel> image) {
    const int spacing = backdrop_spacing(image.size());
    Footprint footprint;
    for (const Cluster& cluster :
         samples != nullptr ? find_surfaces(scene, *samples) : std::span<Cluster>()) {
        footprint.bounds[footprint.count++] = light_cluster(scene, index, block, cluster, spacing == 4);
    }
    if (const auto backdrop = composite(scene, index, block, footprint.count > 0, spacing)) {
        footprint.bounds[footprint.count++] = *backdrop;
        footprint.has_backdrop = true;
    }
    BlockPixels<Encoded<Pixel>> pixels;
    encode_block(behind_, block, pixels);
    copy_block(pixels.data(), block, image);
    return footprint;
}

BlockLighter::Quads BlockLighter::find_affected(const LitScene& scene, const OccluderIndex& changes,
                                                Rect block, const Cluster& cluster,
                                                const PointBounds& bounds) {
    if (scene.material == Material::glow || !changes.reaches(bounds, found_)) {
        return 0;
    }
    const bool has_metal = gather_points(scene, block, cluster).has(Material::metal);
    find_shadowing(scene, changes, bounds);
    cast_shadows(points_, found_, scene.softness, points_.key_light);
    changes.find_near(bounds, found_);
    block_sky(points_, found_, points_.sky);
    if (has_metal) {
        block_rays(points_, points_.reflection, points_.spread, found_, points_.mirrored, nullptr);
    }
    Quads affected = 0;
    for (std::size_t i = 0; i < cluster.count; ++i) {
        const float effect =
            (1 - points_.key_light[i]) + points_.sky.share[i] + (has_metal ? points_.mirrored.share[i] : 0);
        affected |= Quads{effect > 0} << quad_of(cluster.members[i]);
    }
    return affected;
}

template <class Pixel>
void BlockLighter::relight(const LitScene& scene, const OccluderIndex& index, const OccluderIndex& changes,
                           Rect block, const Footprint& footprint, BlockSamples& samples,
                           ImageSpan<Pixel> image) {
    if (footprint.has_backdrop && changes.reaches(footprint.bounds[footprint.count - 1], found_)) {
        light(scene, index, block, &samples, image);
        return;
    }
    // Whole quads are lit, because a quad's pixels may share their ambient occlusion.
    const std::span<Cluster> clusters = find_surfaces(scene, samples);
    Quads affected = 0;
    for (std::size_t i = 0; i < clusters.size(); ++i) {
        affected |= find_affected(scene, changes, block, clusters[i], footprint.bounds[i]);
    }
    if (affected == 0) {
        return;
    }
    const auto is_affected = [affected](std::size_t pixel) { return (affected >> quad_of(pixel) & 1U) != 0; };
    const int spacing = backdrop_spacing(image.size());
    for (Cluster& cluster : clusters) {
        const auto members = std::span(cluster.members).first(cluster.count);
        cluster.count -= std::ranges::remove_if(members, std::not_fn(is_affected)).size();
        if (cluster.count > 0) {
            light_cluster(scene, index, block, cluster, spacing == 4);
        }
    }
    composite(scene, index, block, true, spacing);
    BlockPixels<Encoded<Pixel>> pixels;
    encode_block(behind_, block, pixels);
    for (int y = block.top; y < block.bottom; ++y) {
        for (int x = block.left; x < block.right; ++x) {
            const auto pixel = static_cast<std::size_t>(y - block.top) * ChangeMap::block +
                               static_cast<std::size_t>(x - block.left);
            if (is_affected(pixel)) {
                *image.at(x, y) = std::bit_cast<Pixel>(pixels[pixel]);
            }
        }
    }
}

template void BlockLighter::relight(const LitScene&, const OccluderIndex&, const OccluderIndex&, Rect,
                                    const Footprint&, BlockSamples&, ImageSpan<Premultiplied>);
template void BlockLighter::relight(const LitScene&, const OccluderIndex&, const OccluderIndex&, Rect,
                                    const Footprint&, BlockSamples&, ImageSpan<LinearRgba>);
template BlockLighter::Footprint BlockLighter::light(const LitScene&, const OccluderIndex&, Rect,
                                                     BlockSamples*, ImageSpan<Premultiplied>);
template BlockLighter::Footprint BlockLighter::light(const LitScene&, const OccluderIndex&, Rect,
                                                     BlockSamples*, ImageSpan<LinearRgba>);

} // namespace seedreel
