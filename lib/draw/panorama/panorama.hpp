#pragma once

#include "core/base/float_math.hpp"
#include "core/image/image.hpp"

#include <bit>
#include <functional>

namespace seedreel {

/// Returns a direction's octahedral coordinates: its place on an octahedron that is unfolded into a square
/// from -1 to 1, with +y in the middle. Unlike latitude and longitude, this mapping needs no trigonometry and
/// has no poles.
SEEDREEL_INLINE std::pair<float, float> unfolded(Float3 ray) {
    const float scale = 1 / (std::abs(ray.x) + std::abs(ray.y) + std::abs(ray.z) + 1e-20F);
    const float fold = greatest(-ray.y * scale, 0);
    return {ray.x * scale + (ray.x < 0 ? -fold : fold), ray.z * scale + (ray.z < 0 ? -fold : fold)};
}

/// An octahedral map, which stores a colour for every direction in a square texture. `unfolded` gives a
/// direction's coordinates in it.
class SphereMap {
public:
    /// Fills a map of `side` by `side` texels, by calling `color` with the unit vector through each texel's
    /// centre.
    template <class Source>
    SphereMap(int side, const Source& color) : side_(side), texels_(Rect::of({side, side}).grown(1)) {
        // The border repeats the texels that lie across each fold, so that bilinear lookups need no special
        // case there.
        for (int y = -1; y <= side; ++y) {
            for (int x = -1; x <= side; ++x) {
                *texels_.at(x, y) = color(unit(point_at(x, y)));
            }
        }
    }

    [[nodiscard]] SEEDREEL_INLINE Rgba at(float u, float v) const {
        const float half = 0.5F * static_cast<float>(side_);
        const float x = (u + 1) * half + 0.5F;
        const float y = (v + 1) * half + 0.5F;
        const int right = static_cast<int>(x);
        const int below = static_cast<int>(y);
        const Rgba* upper = texels_.at(right - 1, below - 1);
        const Rgba* lower = texels_.at(right - 1, below);
        const float across = x - static_cast<float>(right);
        return mix(mix(upper[0], upper[1], across), mix(lower[0], lower[1], across),
                   y - static_cast<float>(below));
    }

    [[nodiscard]] Rgba at(Float3 ray) const {
        const auto [u, v] = unfolded(ray);
        return at(u, v);
    }

    /// Calls `visit(ray, color, share)` for each texel. `share` is the texel's solid angle as a fraction of
    /// the whole sphere.
    template <class Visit> void for_each(const Visit& visit) const {
        const float area = 1 / (3.14159265F * static_cast<float>(side_ * side_));
        for (int y = 0; y < side_; ++y) {
            for (int x = 0; x < side_; ++x) {
                const Float3 point = point_at(x, y);
                visit(unit(point), *texels_.at(x, y),
                      area / (dot(point, point) * std::sqrt(dot(point, point))));
            }
        }
    }

private:
    /// Returns the point on the octahedron at a texel's centre. For a border texel, it returns the point of
    /// the texel that the border repeats.
    [[nodiscard]] Float3 point_at(int x, int y) const {
        const int last = side_ - 1;
        if (x < 0 || x > last) {
            return point_at(std::clamp(x, 0, last), last - y);
        }
        if (y < 0 || y > last) {
            return point_at(last - x, std::clamp(y, 0, last));
        }
        const float u = static_cast<float>(2 * x + 1) / static_cast<float>(side_) - 1;
        const float v = static_cast<float>(2 * y + 1) / static_cast<float>(side_) - 1;
        const float up = 1 - std::abs(u) - std::abs(v);
        const float fold = greatest(-up, 0);
        return {u + (u < 0 ? fold : -fold), up, v + (v < 0 ? fold : -fold)};
    }

    int side_;
    ImageOf<Rgba> texels_;
};

inline Float3 color_of(Rgba texel) { return {texel[0], texel[1], texel[2]}; }
inline Rgba texel_of(Float3 color) { return Rgba{color.x, color.y, color.z, 0}; }

/// A prefiltered environment map. It holds the radiance from each direction at several levels of blur, and
/// the irradiance on a diffuse surface. Directions are in the world's axes. For a uniformly white panorama,
/// every lookup gives 1.
class Panorama {
public:
    /// A function that returns the linear colour of one pixel of an equirectangular picture.
    using Pixels = std::function<Float3(int x, int y)>;

    /// Makes a panorama from an equirectangular picture. The picture's top is +y, its middle is -z, and its
    /// right half is towards +x.
    Panorama(Size size, const Pixels& pixels);
    /// Makes a panorama from a function that returns the radiance along a unit vector.
    explicit Panorama(const std::function<Rgba(Float3)>& radiance);

    /// Returns the fractional blur level for a blur whose standard deviation is `blur` radians. Each level is
    /// twice as blurred as the one before.
    SEEDREEL_INLINE static float level_for(float blur) {
        // A float's bits, read as an integer, approximate its base-2 logarithm.
        const auto bits = std::bit_cast<std::int32_t>(greatest(blur * (1 / least_blur), 1));
        return least(static_cast<float>(bits) * 0x1p-23F - 127, level_count - 1.001F);
    }

    /// Returns the radiance from a direction, at a blur level from `level_for`. `u` and `v` come from
    /// `unfolded`.
    [[nodiscard]] SEEDREEL_INLINE Rgba radiance(float u, float v, float level) const {
        const int sharper = static_cast<int>(level);
        const SphereMap* maps = levels_.data() + sharper;
        return mix(maps[0].at(u, v), maps[1].at(u, v), level - static_cast<float>(sharper));
    }
    /// Returns the irradiance on a surface. `u` and `v` are the surface's normal after `unfolded`.
    [[nodiscard]] SEEDREEL_INLINE Rgba irradiance(float u, float v) const { return irradiance_.at(u, v); }

    /// A unit vector towards the panorama's brightest light source.
    Vec3 source_direction;
    /// The light that the brightest source gives to a surface that faces it.
    Float3 source_light;
    /// The mean radiance over all directions.
    Float3 mean;
    /// Whether the source picture was about twice as wide as it was high. This is also true if there was no
    /// picture.
    bool is_equirectangular = true;

private:
    static constexpr float least_blur = 0.006F;
    static constexpr int level_count = 8;

    static std::vector<SphereMap> levels_of(const std::function<Rgba(Float3)>& radiance);
    void find_source();

    std::vector<SphereMap> levels_;
    SphereMap irradiance_;
};

} // namespace seedreel
