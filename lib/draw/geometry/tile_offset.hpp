#pragma once

#include "draw/geometry/geometry.hpp"

namespace seedreel {

/// Returns geometry that is moved so that the pixel at `left` and `top` becomes the first. A large frame can
/// then be drawn one tile at a time.
Geometry moved_to_tile(Geometry geometry, int left, int top);

} // namespace seedreel
