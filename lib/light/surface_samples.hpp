#pragma once

// What Mesa stores for lighting, and how a pixel's four samples become the surfaces that it sees.
//
// A sample is two words. The first has the normal's x and y in the view's basis, 10 bits each, and then the
// low 12 bits of a colour of 7 bits a channel. The second has the colour's other 9 bits, and then the depth:
// 23 bits, and 0 for none.

#include "base/float_math.hpp"
#include "image/change_map.hpp"

namespace seedreel {

inline constexpr std::size_t block_side = ChangeMap::block;
inline constexpr std::size_t block_pixels = block_side * block_side;
inline constexpr unsigned stored_depth_shift = 9;

/// For each of the four samples, a word for each pixel of a block, row by row.
struct SurfaceSamples {
    using Words = std::array<AlignedArray<std::uint32_t, block_pixels>, 4>;
    Words first;
    Words second;
};

/// One surface in each pixel of a block: the mean of the samples that see it.
struct VisibleSurfaces {
    /// The share of the pixel; 0 where there is none.
    AlignedArray<float, block_pixels> coverage;
    /// Along the camera's forward axis.
    AlignedArray<float, block_pixels> distance;
    AlignedArray<float, block_pixels> normal_x;
    AlignedArray<float, block_pixels> normal_y;
    /// Seven bits a channel, with red in the lowest.
    AlignedArray<std::uint32_t, block_pixels> color;
};

/// One over the distance is `far + step` times the stored depth.
struct DepthScale {
    float far;
    float step;
    /// Samples whose distances differ by less than this share are taken for one surface.
    float tolerance;
};

/// For each pixel, by how many radians the normals of its samples differ, where they lie on one surface.
using NormalRanges = AlignedArray<float, block_pixels>;
void find_normal_ranges(const SurfaceSamples& samples, NormalRanges& ranges);

/// Finds the nearest surface in each pixel, and removes its samples. With `takes_all` it counts the others as
/// its own too. Returns whether any are left.
bool peel_nearest(SurfaceSamples& samples, DepthScale scale, bool takes_all, VisibleSurfaces& surfaces);

} // namespace seedreel
