#pragma once

#include "core/base/float_math.hpp"
#include "core/image/image.hpp"

#include <bit>
#include <functional>

namespace seedreel {

/// A direction's place on an octahedron that is unfolded into a square from -1 to 1, with +y in the middle.
/// Unlike latitude and longitude, it takes no trigonometry and has no poles.
SEEDREEL_INLINE std::pair<float, float> unfolded(Float3 ray) {
    const float scale = 1 / (std::abs(ray.x) + std::abs(ray.y) + std::abs(ray.z) + 1e-20F);
    const float fold = greatest(-ray.y * scale, 0);
    return {ray.x * scale + (ray.x < 0 ? -fold : fold), ray.z * scale + (ray.z < 0 ? -fold : fold)};
}

/// A colour for every direction, on that square.
class SphereMap {
public:
    /// `color` is given the unit vector through each texel's middle.
    template <class Source>
    SphereMap(int side, const Source& color) : side_(side), texels_(Rect::of({side, side}).grown(1)) {
        // The border repeats the texels that lie across each fold, so that lookups need not know of them.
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

    /// Calls `visit(ray, color, share)` for each texel, with its share of the whole sphere.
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
    /// On the octahedron. A texel of the border gives the place of the one that it repeats.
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

/// The light that comes from each direction, in the forms that materials ask for: at every degree of blur,
/// and as it falls on a matte surface. Directions are the world's, and an even white panorama gives 1 for
/// all.
class Panorama {
public:
    /// A pixel of an equirectangular picture.
    using Pixels = std::function<Float3(int x, int y)>;

    /// The picture's top is +y, its middle is -z, and its right half is towards +x.
    Panorama(Size size, const Pixels& pixels);
    /// `radiance` is given unit vectors.
    explicit Panorama(const std::function<Rgba(Float3)>& radiance);

    /// The level for a blur whose standard deviation is in radians. Each is twice as blurred as the last.
    SEEDREEL_INLINE static float level_for(float blur) {
        // A float's bits, read as an integer, rise as its logarithm nearly does.
        const auto bits = std::bit_cast<std::int32_t>(greatest(blur * (1 / least_blur), 1));
        return least(static_cast<float>(bits) * 0x1p-23F - 127, level_count - 1.001F);
    }

    /// These two take a direction that is `unfolded`.
    [[nodiscard]] SEEDREEL_INLINE Rgba radiance(float u, float v, float level) const {
        const int sharper = static_cast<int>(level);
        const SphereMap* maps = levels_.data() + sharper;
        return mix(maps[0].at(u, v), maps[1].at(u, v), level - static_cast<float>(sharper));
    }
    /// For a surface's normal.
    [[nodiscard]] SEEDREEL_INLINE Rgba irradiance(float u, float v) const { return irradiance_.at(u, v); }

    /// Towards its brightest source, and the light which that gives a surface that faces it.
    Vec3 source_direction;
    Float3 source_light;
    /// The mean of all directions.
    Float3 mean;
    /// False if it was made from a picture that is not about twice as wide as it is high.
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
