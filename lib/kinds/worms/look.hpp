#pragma once

#include "draw/geometry/geometry.hpp"
#include "kinds/worms/swarm.hpp"

namespace seedreel::worms {

/// Adds the ribbons that show one worm in a frame of `size`. Only the silk style uses the second colour, at
/// the tail.
void describe_body(const Body& body, std::array<Color, 2> colors, const Options& options, Size size,
                   Shapes& shapes);

} // namespace seedreel::worms
