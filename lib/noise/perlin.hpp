#pragma once

#include "noise/gradient_noise.hpp"

#include <memory>
#include <span>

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
