#pragma once

#include "core/base/math.hpp"

#include <array>
#include <memory>
#include <span>

namespace seedreel {

// libnoise's gradient noise, repeated here with its table of gradients and the same operations in the same
// order. That serves two ends. Along a path, a cell's eight gradients are looked up once instead of for every
// point. And where libnoise was built with fused multiply-adds, as on Arm, this gives the bits that it does
// not.

/// Close points in noise space, on a path along which no coordinate turns back.
struct NoisePath {
    static constexpr std::size_t most = 256;
    std::size_t count = 0;
    std::array<double, most> x;
    std::array<double, most> y;
    std::array<double, most> z;

    [[nodiscard]] Vec3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
    void add(Vec3 point) {
        x[count] = point.x;
        y[count] = point.y;
        z[count++] = point.z;
    }
};

/// One octave, as GradientCoherentNoise3D gives it at standard quality.
double gradient_noise(Vec3 point, int seed);
/// Adds `weight` times the same to one value for each point.
void add_gradient_noise(const NoisePath& path, int seed, double weight, std::span<double> values);

} // namespace seedreel

namespace noise::module {
class Perlin;
}

namespace seedreel {

/// libnoise's Perlin module at frequency 1, persistence 0.5 and standard quality.
/// It is 0 at whole coordinates, reaches about 1.8 in size, and uses only 16 bits of its seed, so
/// callers with wider seeds also offset their coordinates.
class Perlin {
public:
    /// `octaves` is 1 to 30.
    Perlin(int seed, int octaves, double lacunarity);

    /// From libnoise where it is exact, and else `unfused`.
    [[nodiscard]] double operator()(Vec3 point) const;
    /// The same value from gradient_noise.
    [[nodiscard]] double unfused(Vec3 point) const;

    /// The same values for a whole path, several times faster.
    void sample(NoisePath path, std::span<double> values) const;

private:
    std::shared_ptr<const noise::module::Perlin> module_;
};

/// Whether this machine's libnoise gives the bits that the pixels are pinned to. One that was built with
/// fused multiply-adds does not.
bool libnoise_is_exact();

/// libnoise's ValueNoise3D as it is documented: -1 to 1.
double value_noise(int x, int y, int z);

} // namespace seedreel
