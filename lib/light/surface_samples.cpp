#include "light/surface_samples.hpp"

namespace seedreel {
namespace {

SEEDREEL_INLINE std::uint32_t color_of(std::uint32_t first, std::uint32_t second) {
    return first >> 20U | (second & 0x1ffU) << 12U;
}

SEEDREEL_INLINE float real(std::uint32_t bits) { return static_cast<float>(static_cast<std::int32_t>(bits)); }

/// How far two stored normals are apart.
SEEDREEL_INLINE int turn_between(std::uint32_t a, std::uint32_t b) {
    const auto apart = [&](unsigned shift) {
        return std::abs(static_cast<int>(a >> shift & 0x3ffU) - static_cast<int>(b >> shift & 0x3ffU));
    };
    return apart(0) + apart(10);
}

/// Past this turn, two samples lie on either side of a crease, and their mean normal would mirror a lamp that
/// neither does.
constexpr int crease = 110;

SEEDREEL_VECTOR_CODE std::uint32_t peel(SurfaceSamples& __restrict samples, DepthScale scale,
                                        std::uint32_t takes_all, VisibleSurfaces& __restrict surfaces) {
    std::uint32_t left = 0;
    for (std::size_t i = 0; i < block_pixels; ++i) {
        std::uint32_t nearest = 0;
        std::uint32_t farthest = UINT32_MAX;
        std::uint32_t front = 0;
#pragma GCC unroll 4
        for (std::size_t sample = 0; sample < 4; ++sample) {
            const std::uint32_t second = samples.second[sample][i];
            const std::uint32_t first = samples.first[sample][i];
            front = second > nearest ? first : front;
            nearest = second > nearest ? second : nearest;
            farthest = second < farthest ? second : farthest;
        }
        const std::uint32_t color = color_of(front, nearest);
        const float top = real(nearest >> stored_depth_shift);
        // A solid falls away steeply at its outline, but still far less than to what lies behind it.
        const float spread = top - real(farthest >> stored_depth_shift);
        const float lowest =
            greatest(top - greatest((top + scale.far / scale.step) * scale.tolerance, 0.3F * spread), 1);

        std::uint32_t count = 0;
        std::uint32_t others = 0;
        std::uint32_t depth = 0;
        std::uint32_t x = 0;
        std::uint32_t y = 0;
#pragma GCC unroll 4
        for (std::size_t sample = 0; sample < 4; ++sample) {
            const std::uint32_t first = samples.first[sample][i];
            const std::uint32_t second = samples.second[sample][i];
            const std::uint32_t is_near = real(second >> stored_depth_shift) >= lowest ? UINT32_MAX : 0;
            const std::uint32_t is_own = is_near & (color_of(first, second) == color ? UINT32_MAX : 0) &
                                         (turn_between(first, front) < crease ? UINT32_MAX : 0);
            count += is_own & 1U;
            depth += is_own & second >> stored_depth_shift;
            x += is_own & first & 0x3ffU;
            y += is_own & first >> 10U & 0x3ffU;
            samples.second[sample][i] = second & ~is_own;
            others += (second & ~is_own) != 0 ? 1 : 0;
        }
        const float share = 1 / greatest(real(count), 1);
        surfaces.coverage[i] = 0.25F * real(count + others * takes_all);
        surfaces.distance[i] = 1 / (scale.far + scale.step * real(depth) * share);
        surfaces.normal_x[i] = (real(x) * share - 511.5F) * (1.0F / 512);
        surfaces.normal_y[i] = (real(y) * share - 511.5F) * (1.0F / 512);
        surfaces.color[i] = color;
        left |= others;
    }
    return left;
}

SEEDREEL_VECTOR_CODE void measure_ranges(const SurfaceSamples& __restrict samples,
                                         NormalRanges& __restrict ranges) {
    for (std::size_t i = 0; i < block_pixels; ++i) {
        const auto turn = [&](std::size_t a, std::size_t b) {
            const int between = turn_between(samples.first[a][i], samples.first[b][i]);
            return std::min(samples.second[a][i], samples.second[b][i]) != 0 ? between : 0;
        };
        const auto smooth = [](int between) { return between < crease ? between : 0; };
        // Across a crease, one side of the samples' square still lies on one surface. On a thin ring, none is
        // level.
        const int across = std::max(smooth(turn(0, 3)), smooth(turn(1, 2)));
        const int least_side = std::min(std::min(turn(0, 1), turn(0, 2)), std::min(turn(1, 3), turn(2, 3)));
        ranges[i] = static_cast<float>(std::max(across, 3 * least_side)) * (1.0F / 512);
    }
}

} // namespace

void find_normal_ranges(const SurfaceSamples& samples, NormalRanges& ranges) {
    measure_ranges(samples, ranges);
}

bool peel_nearest(SurfaceSamples& samples, DepthScale scale, bool takes_all, VisibleSurfaces& surfaces) {
    return peel(samples, scale, takes_all ? 1 : 0, surfaces) != 0;
}

} // namespace seedreel
