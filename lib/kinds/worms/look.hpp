#pragma once

#include "draw/draw_list.hpp"
#include "kinds/worms/swarm.hpp"

namespace seedreel::worms {

/// Adds the ribbons that show one worm in a frame of `size`.
void describe_body(const Body& body, Color color, const Options& options, Size size, Shapes& shapes);

} // namespace seedreel::worms
