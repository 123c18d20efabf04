#pragma once

#include "draw/camera.hpp"
#include "kinds/pipes/schedule.hpp"

namespace seedreel::pipes {

/// The camera for a frame of `size`. It stays outside the grid and looks at its middle.
/// A cell's centre is at its own coordinates.
Camera place_camera(const Options& options, Cell grid, const Schedule& schedule, const Fraction& time,
                    Size size);

} // namespace seedreel::pipes
