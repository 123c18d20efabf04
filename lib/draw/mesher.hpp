#pragma once

#include "draw/geometry.hpp"

namespace seedreel {

/// Cuts a part into bands and balls, finely enough to look round at the size that the camera sees it.
void add_mesh(const Part& part, const Space& space, Shapes& shapes);

} // namespace seedreel
