#pragma once

#include "draw/draw_list.hpp"
#include "kinds/worms/swarm.hpp"

namespace seedreel::worms {

/// Adds one worm to the list's live shapes.
void describe_body(const Body& body, Color color, const Options& options, DrawList& list);

} // namespace seedreel::worms
