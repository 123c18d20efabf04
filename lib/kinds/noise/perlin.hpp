#pragma once

#include "core/base/math.hpp"

#include <array>
#include <memory>
#include <span>

namespace seedreel {

// These functions repeat libnoise's gradient noise, with its table of gradients and the same operations in
// the same order. There are two reasons. Along a path, a cell's eight gradients are looked up once instead of
// for every point. And where libnoise was built with fused multiply-adds, as on Arm, its results differ in
// the last bits, while these stay the same on every machine.

/// A series of closely spaced points in noise space. Each coordinate must be monotonic along the series.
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

/// Returns one octave of noise, equal to libnoise's GradientCoherentNoise3D at standard quality.
double gradient_noise(Vec3 point, int seed);
/// Adds `weight` times `gradient_noise` at each point of the path to the matching element of `values`.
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
    /// `octaves` must be from 1 to 30.
    Perlin(int seed, int octaves, double lacunarity);

    /// Returns the noise at a point. It calls libnoise if that is bit-exact on this machine, and `unfused`
    /// otherwise.
    [[nodiscard]] double operator()(Vec3 point) const;
    /// Computes the noise at a point with our `gradient_noise`, which uses no fused multiply-add.
    [[nodiscard]] double unfused(Vec3 point) const;

    /// Writes the noise at each point of a path to `values`. This is several times faster than evaluating the
    /// points one by one, and gives the same values.
    void sample(NoisePath path, std::span<double> values) const;

private:
    std::shared_ptr<const noise::module::Perlin> module_;
};

/// Whether this machine's libnoise gives the bits that the pixels are pinned to. One that was built with
/// fused multiply-adds does not.
bool libnoise_is_exact();

/// Returns libnoise's ValueNoise3D in its documented range of -1 to 1.
double value_noise(int x, int y, int z);

} // namespace seedreel
