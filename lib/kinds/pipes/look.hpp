#pragma once

#include "draw/geometry/geometry.hpp"
#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

/// Returns the geometry of the pipes at the growth's current moment. `swell_steps` is how many steps a ball
/// or a fitting takes to swell.
Geometry describe_pipes(const Options& options, const Growth& growth, const Viewpoint& viewpoint,
                        double swell_steps, const View& view);

} // namespace seedreel::pipes
