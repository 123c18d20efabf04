#pragma once

#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

/// What `export` prints of the growth's present moment. `swell_steps` is how long an ornament takes to swell.
Value exported_state(const Options& options, const Growth& growth, Cell grid, const Camera& camera,
                     double swell_steps);

} // namespace seedreel::pipes
