// Numbers here are Q12 unless a comment says otherwise, and weights of colours are Q8.

#include "draw/gl/raster/sample_shader.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/gl/raster/sample_shader.cpp"
#include "core/base/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace seedreel::HWY_NAMESPACE {
namespace {

constexpr int one = 4096;

HWY_INLINE Ints times(Ints a, Ints b) { return a * b >> 12; }

/// A normal in the ViewBasis: x is to the right, y is up, and z is towards the eye.
struct Normals {
    Ints x;
    Ints y;
    Ints z;
};

/// The values of a FaceSurface at a vector of samples.
struct Surfaces {
    Normals normal;
    Ints color;
};

/// The four values of a FaceSurface at each pixel of a block, with one pixel's values next to each other.
using SurfaceValues = AlignedArray<std::int32_t, 4 * block_pixels>;

/// Evaluates the surfaces that one sample sees in a vector of pixels, which starts at the pixel `first`.
HWY_INLINE void interpolate(const gl::VisibleFaces& visible, std::size_t sample, gl::Sampling::Offset place,
                            std::size_t first, SurfaceValues& values) {
    using Four = std::uint32_t __attribute__((vector_size(16)));
    const auto eighths = [](int corner, std::size_t pixels, int within) {
        return static_cast<std::uint32_t>(8 * (corner + static_cast<int>(pixels)) + within);
    };
    Four x = Four{} + eighths(visible.block.left, first % block_side, place[0]);
    const Four y = Four{} + eighths(visible.block.top, first / block_side, place[1]);
    const gl::FaceSurface* surfaces = visible.surfaces;
    for (std::size_t lane = 0; lane < lanes; ++lane, x += 8) {
        const std::size_t pixel = first + lane;
        const gl::FaceSurface& surface = surfaces[visible.face_ids[sample][pixel]];
        const Four value = std::bit_cast<Four>(surface.base) + std::bit_cast<Four>(surface.dx) * x +
                           std::bit_cast<Four>(surface.dy) * y;
        std::memcpy(&values[4 * pixel], &value, sizeof value);
    }
}

/// Returns the surfaces at a vector of pixels, with their normals in Q14.
HWY_INLINE Surfaces surfaces_at(const SurfaceValues& values, std::size_t pixel) {
    Surfaces found{{0, 0, 0}, 0};
    auto& [x, y, z] = found.normal;
    hn::LoadInterleaved4(Ints::Tag(), &values[4 * pixel], x.raw, y.raw, z.raw, found.color.raw);
    // The normal's components are clamped so that their squares fit in a word.
    x = clamp(x >> 14, -20000, 20000);
    y = clamp(y >> 14, -20000, 20000);
    z = clamp(z >> 14, -20000, 20000);
    return found;
}

/// Converts a normal from Q14 to Q12, with the z that makes it a unit vector.
HWY_INLINE Normals completed(Normals normal) {
    const Ints z2 = greatest((1 << 28) - normal.x * normal.x - normal.y * normal.y, 0);
    // The root is corrected so that it is exactly rounded down.
    const Ints root = truncated(sqrt(to_floats(z2)) + 0.5F);
    return {normal.x >> 2, normal.y >> 2, select(root * root > z2, root - 1, root) >> 2};
}

/// Restores the length of a triangle's normal, in Q14, by one step of Newton's method. An interpolated normal
/// is slightly shorter than 1, which would show as stripes at a glancing angle.
HWY_INLINE Normals renormalized(const Surfaces& surfaces) {
    const auto& [x, y, z] = surfaces.normal;
    // The colour's alpha is 255 for a triangle and 0 for a ball, so the shift gives all ones or all zeros.
    const Ints is_triangle = surfaces.color >> 31;
    // The gain is (1 - length^2) / 2 in Q14, limited to a quarter. A ball needs none.
    const Ints gain = clamp(((1 << 28) - x * x - y * y - z * z) >> 15, -4096, 4096) & is_triangle;
    return {x + (x * gain >> 14), y + (y * gain >> 14), z};
}

HWY_INLINE Ints lambert(Normals normal, std::array<int, 3> to_light) {
    return greatest((normal.x * to_light[0] + normal.y * to_light[1] + normal.z * to_light[2]) >> 12, 0);
}

/// Returns the diffuse light. Plastic responds almost linearly to the key light's cosine, and metal mostly to
/// its cube.
HWY_INLINE Ints diffuse_light(Normals normal, bool is_metal) {
    constexpr int ambient = 1000;
    const Ints key = lambert(normal, {-1640, 2380, 2900});
    const Ints key2 = times(key, key);
    const Ints bounce = lambert(normal, {2460, -3070, -1000});
    return ambient + ((is_metal ? key * 900 + times(key2, key) * 3300 + bounce * 3400
                                : key * 2850 + key2 * 600 + bounce * 1300) >>
                      12);
}

/// A soft box light, described by the ellipse of normals that reflect it to the eye. The ellipse's radii are
/// 256 divided by `sharpness`.
struct Softbox {
    std::array<int, 2> centre;
    std::array<int, 2> sharpness;
    int dimming;
};

/// Returns a value that is above 0 where the surface reflects the soft box.
HWY_INLINE Ints mirrored(Normals normal, Softbox box) {
    const Ints x = least(abs((normal.x - box.centre[0]) * box.sharpness[0] >> 8), one);
    const Ints y = least(abs((normal.y - box.centre[1]) * box.sharpness[1] >> 8), one);
    return one - box.dimming - ((x * x + y * y) >> 12);
}

HWY_INLINE Ints specular_light(Normals normal) {
    constexpr Softbox top{{-450, 2000}, {520, 1500}, 0};
    constexpr Softbox side{{-2150, 350}, {1900, 640}, 500};
    const Ints t = clamp(greatest(mirrored(normal, top), mirrored(normal, side)) * 5 >> 2, 0, one);
    return (t * t >> 10) * (3 * one - (t << 1)) >> 14; // This is smoothstep(t).
}

/// Returns the fog's opacity, in Q8. Fog begins a quarter of the way through its range, and then thickens
/// quadratically.
HWY_INLINE Ints fog_amount(const gl::SampleShader& shader, Ints depth) {
    constexpr int third = one / 3;
    const Ints fraction =
        times(clamp((shader.fog_near - depth) >> shader.fog_shift, 0, one), shader.fog_gain);
    const Ints t = greatest(times(least(fraction, one), one + third) - third, 0);
    return times(times(t, t), shader.fog.a);
}

/// Returns the colour of a glossy solid under lights that move with the eye.
HWY_INLINE Ints lit_color(const gl::SampleShader& shader, const Surfaces& surfaces, Ints depth,
                          bool is_metal) {
    const Normals& normal = surfaces.normal;
    const Ints specular = specular_light(normal);
    const Ints diffuse = diffuse_light(normal, is_metal);
    const Ints fog = fog_amount(shader, depth);
    const Ints white = specular * (256 - fog) * (is_metal ? 190 : 215) >> 20;
    const Ints body = times(256 - fog - white, least(is_metal ? diffuse + specular : diffuse, one));

    // One multiplication weights red and blue together.
    constexpr int red_and_blue = 0x00ff00ff;
    const Ints whites = white * red_and_blue + 0x00800080;
    const Ints red_blue =
        (surfaces.color & red_and_blue) * body + (shader.fog.r | shader.fog.b << 16) * fog + whites;
    const Ints green = (surfaces.color >> 8 & 255) * body + shader.fog.g * fog + whites;
    const Ints alpha = shader.is_matte ? ((256 - fog) * 255 + 128) >> 8 : Ints(255);
    return (red_blue >> 8 & red_and_blue) | (green & 0xff00) | alpha << 24;
}

/// Returns the normals in the form that the samples' content needs.
template <SampleContent Content> HWY_INLINE Normals finished_normals(const Surfaces& surfaces) {
    const bool is_lit = Content == SampleContent::plastic || Content == SampleContent::metal;
    return is_lit ? completed(surfaces.normal) : renormalized(surfaces);
}

/// Returns the first word of some samples, from surfaces with finished normals.
template <SampleContent Content>
HWY_INLINE Ints first_word(const gl::SampleShader& shader, const Surfaces& surfaces, Ints depth) {
    const Normals& normal = surfaces.normal;
    if constexpr (Content == SampleContent::id) {
        return surfaces.color | Ints(255) << 24;
    } else if constexpr (Content == SampleContent::normal) {
        return (normal.x + 32768) | (normal.y + 32768) << 16;
    } else if constexpr (Content == SampleContent::surface) {
        return clamp((normal.x + 16384) >> 5, 0, 1023) | clamp((normal.y + 16384) >> 5, 0, 1023) << 10 |
               (surfaces.color & 0xfe) << 19 | (surfaces.color & 0x3e00) << 18;
    } else {
        return lit_color(shader, surfaces, depth, Content == SampleContent::metal);
    }
}

template <SampleContent Content>
bool shade_plane(const gl::SampleShader& shader, const gl::VisibleFaces& visible, std::size_t sample,
                 SamplePlane& plane) {
    constexpr int shift = Content == SampleContent::surface ? stored_depth_shift : 0;
    const auto is_nearer = [&](std::size_t pixel) HWY_ATTR {
        const Ints old_depth = load(&plane.second[pixel]) >> shift;
        return load(&visible.depths[sample][pixel]) > (shift > 0 ? old_depth & ((1 << 23) - 1) : old_depth);
    };
    std::array<std::size_t, block_pixels / lanes> firsts;
    std::size_t count = 0;
    for (std::size_t pixel = 0; pixel < block_pixels; pixel += lanes) {
        firsts[count] = pixel;
        count += any(is_nearer(pixel)) ? 1U : 0U;
    }
    // Each step is a loop of its own. The processor overlaps the turns of short loops, but must wait for each
    // result in a long one.
    SurfaceValues values;
    for (const std::size_t pixel : std::span(firsts).first(count)) {
        interpolate(visible, sample, shader.places[sample], pixel, values);
    }
    AlignedArray<std::uint32_t, 4 * block_pixels> finished;
    const auto part_of = [&finished](std::size_t pixel, std::size_t part) {
        return &finished[4 * pixel + part * lanes];
    };
    for (const std::size_t pixel : std::span(firsts).first(count)) {
        const Surfaces surfaces = surfaces_at(values, pixel);
        const Normals normal = finished_normals<Content>(surfaces);
        store(normal.x, part_of(pixel, 0));
        store(normal.y, part_of(pixel, 1));
        store(normal.z, part_of(pixel, 2));
        store(surfaces.color, part_of(pixel, 3));
    }
    for (const std::size_t pixel : std::span(firsts).first(count)) {
        const Surfaces surfaces{{load(part_of(pixel, 0)), load(part_of(pixel, 1)), load(part_of(pixel, 2))},
                                load(part_of(pixel, 3))};
        const Ints depth = load(&visible.depths[sample][pixel]);
        const Ints first = first_word<Content>(shader, surfaces, depth);
        const Ints second =
            shift > 0 ? depth << shift | (surfaces.color >> 14 & 3) | (surfaces.color >> 15 & 0x1fc) : depth;
        const Mask is_seen = is_nearer(pixel);
        store(select(is_seen, first, load(&plane.first[pixel])), &plane.first[pixel]);
        store(select(is_seen, second, load(&plane.second[pixel])), &plane.second[pixel]);
    }
    return count > 0;
}

bool shade_block(const gl::SampleShader& shader, const gl::VisibleFaces& visible, BlockSamples& samples) {
    constexpr std::array by_content{shade_plane<SampleContent::plastic>, shade_plane<SampleContent::metal>,
                                    shade_plane<SampleContent::id>, shade_plane<SampleContent::normal>,
                                    shade_plane<SampleContent::surface>};
    bool has_changed = false;
    for (std::size_t sample = 0; sample < shader.places.size(); ++sample) {
        has_changed |=
            by_content[static_cast<std::size_t>(shader.content)](shader, visible, sample, samples[sample]);
    }
    return has_changed;
}

} // namespace
} // namespace seedreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace seedreel::gl {

SampleShader::SampleShader(const DrawList& list, const Sampling& sampling)
    : content(sample_content_of(list)), is_matte(list.style.is_matte), fog(list.fog()) {
    for (int sample = 0; sample < sampling.samples_per_pixel(); ++sample) {
        const auto along = [&](std::size_t axis) {
            const int steps = sample % 2 * sampling.right[axis] + sample / 2 * sampling.down[axis];
            return (sampling.first[axis] + steps * sampling.step) / 2;
        };
        places.push_back({along(0), along(1)});
    }

    const Camera& camera = list.space->camera;
    const auto depth_at = [&camera](double distance) {
        return round_to_int(0x1p23 * (camera.far / distance - 1) *
                            (camera.near / (camera.far - camera.near)));
    };
    const auto [near, far] = list.space->shading.fog_range.value_or(std::pair{camera.near, camera.far});
    // The range is at least 2^6, so that the gain's product with a fraction fits in a word.
    const int range = std::max(depth_at(near) - depth_at(far), 64);
    fog_near = depth_at(near);
    fog_shift = std::max(static_cast<int>(std::bit_width(static_cast<unsigned>(range - 1))) - 12, 0);
    fog_gain = (1 << 24) / (range >> fog_shift);
}

bool SampleShader::shade(const VisibleFaces& visible, BlockSamples& samples) const {
    return SEEDREEL_DISPATCH(shade_block)(*this, visible, samples);
}

} // namespace seedreel::gl
#endif
