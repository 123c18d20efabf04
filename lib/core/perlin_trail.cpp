// Perlin::sample. libnoise looks up a cell's eight gradients for every point. Here they are looked up once
// for all the points in the cell, and blended with the same operations in the same order, which gives the
// same bits.

#include "core/perlin.hpp"
#include "core/vector_code.hpp"

#include <libnoise/noise.h>

namespace noise {
/// Its header defines it, and only the library may include that.
extern double g_randomVectors[256 * 4]; // NOLINT(modernize-avoid-c-arrays)
} // namespace noise

namespace seedreel {
namespace {

using LatticePoint = std::array<std::int64_t, 3>;

/// libnoise puts a whole coordinate of 0 or less at the far end of the cell below it.
LatticePoint cell_of(const Trail& trail, std::size_t i) {
    const auto below = [](double at) { return static_cast<std::int64_t>(at) - (at > 0 ? 0 : 1); };
    return {below(trail.x[i]), below(trail.y[i]), below(trail.z[i])};
}

/// The first point after `first` that lies in another cell.
std::size_t end_of_cell(const Trail& trail, std::size_t first) {
    const LatticePoint cell = cell_of(trail, first);
    const auto stays = [&](std::size_t i) { return i < trail.count && cell_of(trail, i) == cell; };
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

struct NoiseCell {
    NoiseCell(const LatticePoint& point, int seed) {
        const auto [x, y, z] = point;
        low = {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
        for (std::uint32_t corner = 0; corner < 8; ++corner) {
            gradients[corner] =
                gradient_at(x + (corner & 1U), y + (corner >> 1U & 1U), z + (corner >> 2U), seed);
        }
    }

    Vec3 low;
    /// At its corners, with x changing fastest.
    std::array<Vec3, 8> gradients;
};

/// Adds `weight` times the noise for the points from `first` up to `end`, which lie in the cell.
SEEDREEL_VECTOR_CODE void add_cell(const NoiseCell& cell, const Trail& trail, std::size_t first,
                                   std::size_t end, double weight, double* __restrict values) {
    const Vec3 low = cell.low;
    const std::array<Vec3, 8>& gradients = cell.gradients;
    const Vec3 high = low + Vec3{1, 1, 1};
    const auto eased = [](double share) { return share * share * (3 - 2 * share); };
    const auto blended = [](double from, double to, double share) { return (1 - share) * from + share * to; };
    for (std::size_t i = first; i < end; ++i) {
        const Vec3 point{trail.x[i], trail.y[i], trail.z[i]};
        const Vec3 near = point - low;
        const Vec3 far = point - high;
        const auto edge = [&](std::size_t corner, double dy, double dz) {
            return blended(dot(gradients[corner], {near.x, dy, dz}) * 2.12,
                           dot(gradients[corner + 1], {far.x, dy, dz}) * 2.12, eased(near.x));
        };
        const double front = blended(edge(0, near.y, near.z), edge(2, far.y, near.z), eased(near.y));
        const double back = blended(edge(4, near.y, far.z), edge(6, far.y, far.z), eased(near.y));
        values[i] += blended(front, back, eased(near.z)) * weight;
    }
}

void add_octave(const Trail& trail, int seed, double weight, std::span<double> values) {
    // From here on libnoise folds a coordinate back.
    constexpr double farthest = 0x1p30 - 2;
    for (std::size_t first = 0; first < trail.count;) {
        const Vec3 point{trail.x[first], trail.y[first], trail.z[first]};
        if (std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) < farthest) {
            const std::size_t end = end_of_cell(trail, first);
            add_cell({cell_of(trail, first), seed}, trail, first, end, weight, values.data());
            first = end;
        } else {
            values[first++] += weight * noise::GradientCoherentNoise3D(
                                            noise::MakeInt32Range(point.x), noise::MakeInt32Range(point.y),
                                            noise::MakeInt32Range(point.z), seed, noise::QUALITY_STD);
        }
    }
}

} // namespace

void Perlin::sample(Trail trail, std::span<double> values) const {
    std::fill_n(values.begin(), trail.count, 0);
    double weight = 1;
    const double lacunarity = module_->GetLacunarity();
    for (int octave = 0; octave < module_->GetOctaveCount(); ++octave, weight /= 2) {
        add_octave(trail, module_->GetSeed() + octave, weight, values);
        for (std::size_t i = 0; i < trail.count; ++i) {
            trail.x[i] *= lacunarity;
            trail.y[i] *= lacunarity;
            trail.z[i] *= lacunarity;
        }
    }
}

} // namespace seedreel
