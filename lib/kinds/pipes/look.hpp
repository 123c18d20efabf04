#pragma once

#include "draw/draw_list.hpp"
#include "kinds/pipes/schedule.hpp"

namespace seedreel::pipes {

Color pipe_color(const Options& options, const Schedule& schedule, int pipe);

/// Brings the list up to the schedule's present moment.
void describe_round(const Options& options, const Schedule& schedule, const Camera& camera, DrawList& list);

} // namespace seedreel::pipes
