#pragma once

#include "core/math.hpp"

#include <array>
#include <memory>
#include <span>

namespace noise::module {
class Perlin;
}

namespace seedreel {

/// Points in noise space, by coordinate.
struct Trail {
    static constexpr std::size_t most = 256;

    std::size_t count = 0;
    std::array<double, most> x;
    std::array<double, most> y;
    std::array<double, most> z;

    void add(Vec3 point) {
        x[count] = point.x;
        y[count] = point.y;
        z[count++] = point.z;
    }
};

/// libnoise's Perlin module at frequency 1, persistence 0.5 and standard quality.
/// It is 0 at whole coordinates, reaches about 1.8 in size, and uses only 16 bits of its seed, so
/// callers with wider seeds also offset their coordinates.
class Perlin {
public:
    /// `octaves` is 1 to 30.
    Perlin(int seed, int octaves, double lacunarity);

    [[nodiscard]] double operator()(Vec3 point) const;

    /// The same values, several times faster, for the close points of a path on which no coordinate
    /// turns back.
    void sample(Trail trail, std::span<double> values) const;

private:
    std::shared_ptr<const noise::module::Perlin> module_;
};

/// libnoise's ValueNoise3D as it is documented: -1 to 1.
double value_noise(int x, int y, int z);

} // namespace seedreel
