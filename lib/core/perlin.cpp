#include "core/perlin.hpp"

#include <libnoise/noise.h>

#include <cassert>

namespace seedreel {

Perlin::Perlin(int seed, int octaves, double lacunarity) {
    // Checked here, since libnoise's exceptions are not std::exception.
    assert(octaves >= 1 && octaves <= noise::module::PERLIN_MAX_OCTAVE);
    auto perlin = std::make_shared<noise::module::Perlin>();
    perlin->SetSeed(seed);
    perlin->SetOctaveCount(octaves);
    perlin->SetFrequency(1);
    perlin->SetLacunarity(lacunarity);
    perlin->SetPersistence(0.5);
    perlin->SetNoiseQuality(noise::QUALITY_STD);
    module_ = std::move(perlin);
}

double Perlin::operator()(Vec3 point) const { return module_->GetValue(point.x, point.y, point.z); }

double value_noise(int x, int y, int z) {
    // Optimised builds of the library lose this mask to a signed overflow, and return -1 to 3.
    return 1 - (noise::IntValueNoise3D(x, y, z) & 0x7fffffff) * 0x1p-30;
}

} // namespace seedreel
