// libnoise's gradient noise, repeated here with its table of gradients and the same operations in the same
// order. That serves two ends. Along a path, a cell's eight gradients are looked up once instead of for every
// point. And where libnoise was built with fused multiply-adds, as on Arm, this gives the bits that it does
// not.
#pragma once

#include "base/math.hpp"

#include <array>
#include <span>

namespace seedreel {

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
