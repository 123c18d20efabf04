#pragma once

#include "draw/geometry/geometry.hpp"
#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

/// The growth's present moment. `swell_steps` is how long an ornament takes to swell.
Geometry describe_pipes(const Options& options, const Growth& growth, const Viewpoint& viewpoint,
                        double swell_steps, const View& view);

} // namespace seedreel::pipes
