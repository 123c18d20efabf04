#include "noise/perlin.hpp"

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

double Perlin::operator()(Vec3 point) const {
    static const bool is_exact = libnoise_is_exact();
    return is_exact ? module_->GetValue(point.x, point.y, point.z) : unfused(point);
}

double Perlin::unfused(Vec3 point) const {
    double value = 0;
    double weight = 1;
    for (int octave = 0; octave < module_->GetOctaveCount(); ++octave, weight /= 2) {
        value += gradient_noise(point, module_->GetSeed() + octave) * weight;
        point = point * module_->GetLacunarity();
    }
    return value;
}

void Perlin::sample(NoisePath path, std::span<double> values) const {
    std::fill_n(values.begin(), path.count, 0);
    double weight = 1;
    const double lacunarity = module_->GetLacunarity();
    for (int octave = 0; octave < module_->GetOctaveCount(); ++octave, weight /= 2) {
        add_gradient_noise(path, module_->GetSeed() + octave, weight, values);
        for (std::size_t i = 0; i < path.count; ++i) {
            path.x[i] *= lacunarity;
            path.y[i] *= lacunarity;
            path.z[i] *= lacunarity;
        }
    }
}

bool libnoise_is_exact() {
    // Fusing changes the last bits of most values, so a few are enough.
    const noise::module::Perlin theirs;
    const Perlin ours(theirs.GetSeed(), theirs.GetOctaveCount(), theirs.GetLacunarity());
    for (int i = 1; i <= 32; ++i) {
        const Vec3 point = Vec3{0.7548776662466927, -0.5698402909980532, 17.31} * i;
        if (theirs.GetValue(point.x, point.y, point.z) != ours.unfused(point)) {
            return false;
        }
    }
    return true;
}

double value_noise(int x, int y, int z) {
    // Optimised builds of the library lose this mask to a signed overflow, and return -1 to 3.
    return 1 - (noise::IntValueNoise3D(x, y, z) & 0x7fffffff) * 0x1p-30;
}

} // namespace seedreel
