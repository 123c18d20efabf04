#include "kinds/noise/perlin.hpp"

#include "core/base/vector_code.hpp"

#include <cassert>
#include <libnoise/noise.h>

namespace noise {
/// libnoise's table of gradients. It is declared here because libnoise's header defines it, so only the
/// library itself may include that header.
extern double g_randomVectors[256 * 4]; // NOLINT(modernize-avoid-c-arrays)
} // namespace noise

namespace seedreel {
namespace {

using LatticePoint = std::array<std::int64_t, 3>;

/// Returns the lowest corner of the lattice cell that holds a point. As in libnoise, a whole coordinate of 0
/// or less belongs to the far end of the cell below it.
LatticePoint cell_of(Vec3 point) {
    const auto below = [](double at) { return static_cast<std::int64_t>(at) - (at > 0 ? 0 : 1); };
    return {below(point.x), below(point.y), below(point.z)};
}

/// Returns the index of the first point after `first` that lies in another lattice cell, or the path's length
/// if there is none.
std::size_t end_of_cell(const NoisePath& path, std::size_t first) {
    const LatticePoint cell = cell_of(path[first]);
    const auto stays = [&](std::size_t i) { return i < path.count && cell_of(path[i]) == cell; };
    std::size_t stride = 1;
    for (; stays(first + stride); stride *= 4) {
        first += stride;
    }
    for (stride /= 2; stride > 0; stride /= 2) {
        first += stays(first + stride) ? stride : 0;
    }
    return first + 1;
}

Vec3 gradient_at(std::int64_t x, std::int64_t y, std::int64_t z, int seed) {
    const auto hash = static_cast<std::uint32_t>(1619 * x + 31337 * y + 6971 * z + std::int64_t{1013} * seed);
    const double* entry = noise::g_randomVectors + std::size_t{4} * ((hash ^ hash >> 8U) & 0xffU);
    return {entry[0], entry[1], entry[2]};
}

/// One unit cube of the noise lattice, with the gradients at its corners.
class NoiseCell {
public:
    NoiseCell(const LatticePoint& corner, int seed) {
        const auto [x, y, z] = corner;
        low_ = {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
        for (std::uint32_t i = 0; i < 8; ++i) {
            gradients_[i] = gradient_at(x + (i & 1U), y + (i >> 1U & 1U), z + (i >> 2U), seed);
        }
    }

    [[nodiscard, gnu::always_inline]] double at(Vec3 point) const {
        // libnoise scales by this to bring its values to about -1 to 1.
        constexpr double gain = 2.12;
        const auto eased = [](double t) { return t * t * (3 - 2 * t); };
        const auto blended = [](double from, double to, double t) { return (1 - t) * from + t * to; };
        const Vec3 near = point - low_;
        const Vec3 far = point - (low_ + Vec3{1, 1, 1});
        const auto edge = [&](std::size_t corner, double dy, double dz) {
            return blended(dot(gradients_[corner], {near.x, dy, dz}) * gain,
                           dot(gradients_[corner + 1], {far.x, dy, dz}) * gain, eased(near.x));
        };
        const double front = blended(edge(0, near.y, near.z), edge(2, far.y, near.z), eased(near.y));
        const double back = blended(edge(4, near.y, far.z), edge(6, far.y, far.z), eased(near.y));
        return blended(front, back, eased(near.z));
    }

private:
    Vec3 low_;
    /// The gradients at the cell's eight corners, with x changing fastest.
    std::array<Vec3, 8> gradients_;
};

/// Adds `weight` times the noise to `values` for the path's points from `first` up to `end`. All of these
/// points must lie in `cell`.
SEEDREEL_VECTOR_CODE void add_cell(const NoiseCell& cell, const NoisePath& path, std::size_t first,
                                   std::size_t end, double weight, double* __restrict values) {
    for (std::size_t i = first; i < end; ++i) {
        values[i] += cell.at(path[i]) * weight;
    }
}

} // namespace

double gradient_noise(Vec3 point, int seed) {
    point = {noise::MakeInt32Range(point.x), noise::MakeInt32Range(point.y), noise::MakeInt32Range(point.z)};
    return NoiseCell(cell_of(point), seed).at(point);
}

void add_gradient_noise(const NoisePath& path, int seed, double weight, std::span<double> values) {
    // MakeInt32Range folds back coordinates from about this size on.
    constexpr double farthest = 0x1p30 - 2;
    for (std::size_t first = 0; first < path.count;) {
        const Vec3 point = path[first];
        if (std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) < farthest) {
            const std::size_t end = end_of_cell(path, first);
            add_cell({cell_of(point), seed}, path, first, end, weight, values.data());
            first = end;
        } else {
            values[first++] += weight * gradient_noise(point, seed);
        }
    }
}

Perlin::Perlin(int seed, int octaves, double lacunarity) {
    // The range is checked here, since libnoise's exceptions do not derive from std::exception.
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
    // Fused multiply-adds change the last bits of most values, so a few test points are enough.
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
