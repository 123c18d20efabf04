#pragma once

#include "base/math.hpp"
#include "gl/raster/sampling.hpp"

#include <span>

namespace seedreel::gl {

/// A fan that holds the centre of every texel with a sample in a convex polygon, and few others. The polygon
/// has three or four corners, in sixteenths of a pixel and turning from x towards y. The result is in `room`.
std::span<const Vec2> conservative_outline(std::span<const Vec2> corners, const Sampling& sampling,
                                           std::array<Vec2, 4>& room);

} // namespace seedreel::gl
