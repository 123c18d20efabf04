#pragma once

// The shadows, ambient occlusion and reflections that capsules cause at surface points. Each effect has a
// closed formula, so there is no noise, and it falls smoothly to zero at the edge of a capsule's range.

#include "draw/light/occluder_index.hpp"

namespace seedreel {

/// The most points in a batch, which is enough for two surfaces in each pixel of a block.
inline constexpr std::size_t most_points = 512;

using PointValues = AlignedArray<float, most_points>;
using PointTriples = Float3Array<most_points>;

struct SurfacePoints {
    /// Returns `count` rounded up to a whole number of SIMD vectors. Loops run this far, so they also process
    /// stale values that earlier batches left.
    [[nodiscard]] std::size_t padded_count() const { return (count + 15) / 16 * 16; }
    [[nodiscard]] PointBounds bounds() const;

    std::size_t count = 0;
    PointTriples position{};
    PointTriples normal{};
};

/// How much capsules block the light that reaches each point from a set of directions. `share` is the blocked
/// fraction, from 0 to 1. `color` is the mean colour of the blocking capsules, multiplied by `share`.
struct Blockage {
    PointValues share{};
    PointTriples color{};
};

/// Writes to `lit` the fraction of the key light that reaches each point, from 0 to 1. The capsules of one
/// body must be adjacent in `capsules`.
void cast_shadows(const SurfacePoints& points, const OccluderIndex::Found& capsules, float softness,
                  PointValues& lit);

/// Computes ambient occlusion: how much the capsules block the hemisphere above each point.
void block_sky(const SurfacePoints& points, const OccluderIndex::Found& capsules, Blockage& blockage);

/// Computes how much the capsules block one ray from each point. A ray widens by `spread` per unit of
/// distance. If `second_rays` is not null, the colours in `blockage` are left unlit, and `second_rays`
/// receives each ray's direction after it is reflected by what it hit.
void block_rays(const SurfacePoints& points, const PointTriples& rays, const PointValues& spread,
                const OccluderIndex::Found& capsules, Blockage& blockage, PointTriples* second_rays);

} // namespace seedreel
