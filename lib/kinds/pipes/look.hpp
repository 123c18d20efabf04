#pragma once

#include "draw/draw_list.hpp"
#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

/// Brings the list up to the growth's present moment. `swell_steps` is how long an ornament takes to swell.
void describe_pipes(const Options& options, const Growth& growth, const Shot& shot, double swell_steps,
                    DrawList& list);

} // namespace seedreel::pipes
