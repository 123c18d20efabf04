#pragma once

// What capsules do to the light that reaches points. Each is a closed formula, so there is no noise, and a
// capsule's effect falls smoothly to nothing at the edge of its range.

#include "draw/light/occluder_index.hpp"

namespace seedreel {

/// Two surfaces in each pixel of a block.
inline constexpr std::size_t most_points = 512;

using PointValues = AlignedArray<float, most_points>;
using PointTriples = Float3Array<most_points>;

struct SurfacePoints {
    /// Loops run on to a whole number of vectors, over values that are left from earlier points.
    [[nodiscard]] std::size_t padded_count() const { return (count + 15) / 16 * 16; }
    [[nodiscard]] PointBounds bounds() const;

    std::size_t count = 0;
    PointTriples position{};
    PointTriples normal{};
};

/// The share of some directions that capsules block, 0 to 1, and their mean colour times that share.
struct Blockage {
    PointValues share{};
    PointTriples color{};
};

/// How much of the key light reaches each point, 0 to 1. A body's capsules must be next to each other.
void cast_shadows(const SurfacePoints& points, const OccluderIndex::Found& capsules, float softness,
                  PointValues& lit);

/// Ambient occlusion: for the whole sky above each point.
void block_sky(const SurfacePoints& points, const OccluderIndex::Found& capsules, Blockage& blockage);

/// For one ray from each point, which spreads by `spread` over a distance of 1. With `second_rays`, the
/// colours are left unlit, and those say where each ray goes on to from what it hit.
void block_rays(const SurfacePoints& points, const PointTriples& rays, const PointValues& spread,
                const OccluderIndex::Found& capsules, Blockage& blockage, PointTriples* second_rays);

} // namespace seedreel
