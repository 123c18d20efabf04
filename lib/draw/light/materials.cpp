#include "draw/light/materials.hpp"

#include "core/image/pixel_types.hpp"

namespace seedreel {
namespace {

// The functions below shade materials in the default studio, which a scene has unless it names a panorama.

constexpr Float3 sky_color{0.40F, 0.44F, 0.52F};

/// Returns a lamp's brightness across its soft edge: 0 where `inside` is well below 0, and 1 where it is well
/// above. `per_width` is one over the edge's width.
SEEDREEL_INLINE float lamp(float inside, float per_width) { return smoothstep(0.5F + inside * per_width); }

/// Returns the radiance that a ray sees in the default studio. A pipe reflects only one cone of directions,
/// so the lamps are long: a ring for horizontal pipes, and strips for vertical ones.
template <bool IsMetal>
SEEDREEL_INLINE Float3 environment(const Room& room, Float3 ray, float spread, float key_light) {
    const float sharp = 0.5F / spread;
    const float height = dot(ray, room.up);
    const float ahead = dot(ray, room.ahead);
    const float side = dot(ray, room.side);
    const float level = 1 / std::sqrt(ahead * ahead + side * side + 1e-4F);

    const float pool = lamp(0.13F - std::abs(height + 0.68F), 0.4F * sharp);
    const Float3 floor = (room.background * 0.5F + grey(0.06F)) * (0.1F - 0.9F * least(height, 0)) +
                         Float3{0.5F, 0.42F, 0.34F} * pool;
    const Float3 walls = sky_color * (0.25F + 1.25F * greatest(height, 0) +
                                      0.9F * squared(greatest(1 - 5 * std::abs(height), 0)));
    const float upright = lamp(0.6F - std::abs(height - 0.05F), 0.5F * sharp);
    const float front_strip = lamp(0.2F - std::abs(side * level), sharp) * (ahead > 0 ? 4.5F : 2.5F);
    const float side_strips = lamp(0.17F - std::abs(ahead * level + 0.1F), sharp) * (side > 0 ? 3.2F : 1.6F);
    // On plastic, which shows little else of the room, a thin and even ring would look painted on.
    const float ring = IsMetal ? lamp(0.1F - std::abs(height - 0.62F), 1.3F * sharp)
                               : lamp(0.17F - std::abs(height - 0.66F), 0.7F * sharp) *
                                     (0.65F + 0.5F * ahead + 0.9F * (height - 0.66F));
    const float key = lamp(ray.z - 0.955F, 3 * sharp);
    // A lamp gets dimmer as the spread blurs it over a wider angle.
    const float focus = 1 / (1 + 2.5F * spread);
    const float lamps =
        (upright * (front_strip + side_strips) + 3.8F * ring) * (0.45F + 0.55F * key_light) * focus;
    // Metal gets darker walls and brighter lamps, because it looks polished only with strong contrast.
    return mix(floor, walls, lamp(height, sharp)) * (IsMetal ? 0.7F : 1) +
           Float3{1, 0.98F, 0.96F} * (lamps * (IsMetal ? 1.35F : 1)) +
           room.key * (20 * key * key_light * focus * focus);
}

/// Returns the Lambertian diffuse light of point `i` in the default studio. Light that has bounced between
/// surfaces of one colour is more saturated, which makes shaded yellow look amber and not olive.
SEEDREEL_INLINE Float3 diffuse(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 normal = points.normal[i];
    const Float3 albedo = points.albedo[i];
    const float lit = smoothstep(normal.z * 4 + 0.35F) * (0.12F + 0.88F * greatest(normal.z, 0)) *
                      points.key_light[i] * (1 - 0.3F * squared(points.sky.share[i]));
    const float direct = lit * room.key_presence;
    const float towards_backdrop =
        greatest(0.3F * dot(room.backdrop, room.backdrop) - 0.5F * dot(normal, room.backdrop), 0);
    // A fill light above the eye gives shape to the side that the key light misses.
    const float fill = squared(greatest(dot(normal, unit(points.to_eye[i] + room.up * 0.7F)), 0));
    const Float3 open = sky_color * (0.5F + 0.22F * dot(normal, room.up)) +
                        room.background * (0.2F * (1 - direct)) + grey(0.36F * fill * (1 - 0.75F * direct));
    const Float3 ambient = mix(open, room.background * 0.5F, towards_backdrop) * (1 - points.sky.share[i]) +
                           points.sky.color[i] * bounce;
    const Float3 hue = albedo * (1 / (greatest(albedo) + 1e-4F));
    return albedo * (room.key * lit + ambient * mix(grey(1), hue, 0.5F * (1 - direct)) * 1.1F);
}

template <Material Finish>
SEEDREEL_INLINE Float3 studio_radiance(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 albedo = points.albedo[i];
    const float facing = saturate(dot(points.normal[i], points.to_eye[i]));
    const float open = 1 - points.sky.share[i];
    if constexpr (Finish == Material::clay) {
        // A rough surface is shaded more evenly than a Lambertian one, and has a pale rim.
        return diffuse(room, points, i) * (1 + 0.3F * squared(1 - facing)) +
               grey(0.05F * squared(squared(1 - facing)) * open);
    }
    // Reflections fade out at the silhouette, where the whole room is compressed into less than a pixel.
    constexpr bool is_metal = Finish == Material::metal;
    const Float3 seen =
        environment<is_metal>(room, points.reflection[i], points.spread[i], points.key_light[i]) *
        (0.12F + 0.88F * smoothstep(3.2F * facing - 0.3F));
    const float glancing = fresnel(facing) * (1 - 0.7F * room.roughness);
    if constexpr (is_metal) {
        const Float3 mirrored =
            seen * ((1 - points.mirrored.share[i]) * (0.4F + 0.6F * open)) + points.mirrored.color[i];
        return mix(albedo, grey(1), 0.7F * glancing) * mirrored +
               diffuse(room, points, i) * (0.08F + 0.4F * room.roughness);
    }
    if constexpr (Finish == Material::glow) {
        return glow_of(albedo, facing);
    }
    const float mirror = 0.05F + 0.5F * glancing;
    return diffuse(room, points, i) * (1 - mirror) +
           (seen * (open * open) + points.sky.color[i] * bounce) * mirror;
}

// The functions below shade materials that are lit by a panorama.

/// Returns the key light's specular highlight at point `i`. A larger spread makes it wider and dimmer but
/// keeps its energy, so a glint does not flicker as it crosses pixels.
SEEDREEL_INLINE Float3 key_glint(const Room& room, const LitPoints& points, std::size_t i) {
    const float per_area = 1 / (squared(room.key_size) + 8 * squared(blur_of(points.spread[i])));
    const float inside = greatest(1 - 2 * (1 - points.reflection.z[i]) * per_area, 0);
    return room.key * (3 * inside * inside * per_area * points.key_light[i]);
}

/// Returns the light that falls on point `i` from the key light, the panorama and neighbouring solids.
SEEDREEL_INLINE Float3 incident_light(const Room& room, const LitPoints& points, std::size_t i) {
    const float towards_key = greatest(points.normal.z[i], 0);
    const Float3 all = points.irradiance[i];
    const Float3 source = room.shadowed_source * towards_key;
    const Float3 direct{least(source.x, all.x), least(source.y, all.y), least(source.z, all.z)};
    const float towards_backdrop =
        greatest(0.3F * dot(room.backdrop, room.backdrop) - 0.5F * dot(points.normal[i], room.backdrop), 0);
    const Float3 open = mix(all - direct, room.background * room.ambient, towards_backdrop);
    return (room.key * towards_key + direct) * points.key_light[i] +
           open * (1 - 0.85F * points.sky.share[i]) + points.sky.color[i] * room.ambient * 0.75F;
}

template <Material Finish>
SEEDREEL_INLINE Float3 panorama_radiance(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 albedo = points.albedo[i];
    const float facing = saturate(dot(points.normal[i], points.to_eye[i]));
    if constexpr (Finish == Material::glow) {
        return glow_of(albedo, facing);
    }
    const Float3 diffuse = albedo * incident_light(room, points, i);
    if constexpr (Finish == Material::clay) {
        return diffuse;
    }
    const float open = 1 - points.sky.share[i];
    // A solid that hides the key light also hides the part of the panorama around that light.
    const float near_key =
        smoothstep(4 * points.reflection.z[i] - 2.8F) * least(greatest(room.shadowed_source) * 4, 0.85F);
    const Float3 mirrored =
        points.radiance[i] * (1 - near_key * (1 - points.key_light[i])) + key_glint(room, points, i);
    // Brightness is limited at the silhouette, where a sun would cover less than a pixel and break up into
    // beads.
    const float brightest = 2 + 4000 * squared(facing * facing * facing);
    const Float3 seen = mirrored * (brightest / greatest(greatest(mirrored), brightest));
    const float glancing = fresnel(facing) * (1 - 0.7F * room.roughness);
    if constexpr (Finish == Material::metal) {
        // Pipes that are too far away to be reflected individually still tint and dim the reflected room.
        const Float3 beyond = seen * (0.45F + 0.55F * open) + points.sky.color[i] * room.ambient * 0.35F;
        const Float3 neighbour =
            points.mirrored.color[i] * (points.second_radiance[i] * 0.6F + room.ambient * 0.12F);
        return mix(albedo, grey(1), 0.6F * glancing) * (beyond * (1 - points.mirrored.share[i]) + neighbour);
    }
    const float mirror = 0.045F + 0.6F * glancing;
    return diffuse * (1 - mirror) + (seen * open + points.sky.color[i] * room.ambient) * mirror;
}

/// The light that a glowing solid casts on the backdrop, as a multiple of the solid's colour.
constexpr float emission = 4.5F;

/// Applies the tone curve of Levels::muted. Light below the knee is unchanged. Above the knee all channels
/// are scaled equally, which keeps the hue, and very bright light fades towards white.
SEEDREEL_INLINE Float3 tone_mapped(Float3 light) {
    constexpr float knee = 0.8F;
    const float peak = greatest(greatest(light), knee);
    const float shown = 1 - squared(1 - knee) / (peak + 1 - 2 * knee);
    return mix(grey(shown), light * (shown / peak), 1 / (1 + 0.4F * (peak - shown)));
}

/// Converts linear light to an sRGB level from 0 to 255. The approximation is within two levels of the exact
/// curve.
SEEDREEL_INLINE float encoded(float light) {
    light = saturate(light);
    const float root = std::sqrt(light);
    return 255 * root * (1.18F - 0.178F * root) * light / (light + 0.0019F);
}

SEEDREEL_INLINE Float3 encoded(Float3 light) {
    return {encoded(light.x), encoded(light.y), encoded(light.z)};
}

template <Material Finish>
SEEDREEL_INLINE void shade_as(Room room, const LitPoints& __restrict points,
                              PointTriples& __restrict levels) {
    const std::size_t count = points.padded_count();
    if (room.levels == Levels::muted) {
        for (std::size_t i = 0; i < count; ++i) {
            levels.set(i, encoded(tone_mapped(studio_radiance<Finish>(room, points, i))));
        }
        return;
    }
    for (std::size_t i = 0; i < count && room.panorama != nullptr; ++i) {
        levels.set(i, panorama_radiance<Finish>(room, points, i));
    }
    // The default studio's lamps are all broad, so a small glint is added for the lens to blur into a bokeh
    // disc.
    constexpr float glint = Finish == Material::metal ? 1 : (Finish == Material::plastic ? 0.05F : 0);
    for (std::size_t i = 0; i < count && room.panorama == nullptr; ++i) {
        const Float3 tint = Finish == Material::metal ? points.albedo[i] : grey(1);
        levels.set(i, studio_radiance<Finish>(room, points, i) + key_glint(room, points, i) * tint * glint);
    }
    const float gain = Finish == Material::glow ? tone_white : 1;
    for (std::size_t i = 0; i < count && room.levels == Levels::toned; ++i) {
        levels.set(i, srgb_levels(tone_curve(levels[i] * gain)));
    }
    for (std::size_t i = 0; i < count && room.levels == Levels::roots; ++i) {
        levels.set(i, roots(levels[i] * gain) * 255);
    }
}

SEEDREEL_VECTOR_CODE void shade_as_material(Room room, Material material, const LitPoints& __restrict points,
                                            PointTriples& __restrict levels) {
    switch (material) {
    case Material::plastic:
        shade_as<Material::plastic>(room, points, levels);
        break;
    case Material::metal:
        shade_as<Material::metal>(room, points, levels);
        break;
    case Material::clay:
        shade_as<Material::clay>(room, points, levels);
        break;
    case Material::glow:
        shade_as<Material::glow>(room, points, levels);
        break;
    }
}

SEEDREEL_VECTOR_CODE void shade_as_backdrop(Room room, bool glows, const LitPoints& __restrict points,
                                            PointTriples& __restrict change) {
    // `key` is the key light's share of all the light that falls on the backdrop.
    const Float3 key = Float3{0.62F, 0.58F, 0.50F} * (smoothstep(room.backdrop.z * 3) * room.shadow_depth);
    // Even a black backdrop reflects some light from glowing solids.
    const Float3 neighbours =
        glows ? (room.background * 0.5F + grey(0.06F)) * emission : room.background * (0.8F * bounce);
    const auto levels_of = [has_roots = room.levels == Levels::roots](Float3 light) {
        return has_roots ? roots(light) * 255 : encoded(light);
    };
    const Float3 plain = levels_of(room.background);
    for (std::size_t i = 0, count = points.padded_count(); i < count; ++i) {
        const Float3 lost =
            key * (1 - points.key_light[i]) +
            (grey(1) - key * 0.75F) * (points.sky.share[i] * (0.6F + 0.3F * points.key_light[i]));
        change.set(i,
                   levels_of(room.background * (grey(1) - lost) + neighbours * points.sky.color[i]) - plain);
    }
}

} // namespace

void shade_solids(const Room& room, Material material, const LitPoints& points, PointTriples& levels) {
    shade_as_material(room, material, points, levels);
}

void shade_backdrop(const Room& room, bool glows, const LitPoints& points, PointTriples& change) {
    shade_as_backdrop(room, glows, points, change);
}

} // namespace seedreel
