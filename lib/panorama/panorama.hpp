#pragma once

#include "panorama/sphere_map.hpp"

#include <bit>
#include <functional>

namespace seedreel {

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
        return mixed(maps[0].at(u, v), maps[1].at(u, v), level - static_cast<float>(sharper));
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
