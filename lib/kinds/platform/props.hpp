#pragma once

// The things that stand on the ground. Each is drawn with its foot at the pen's origin.

#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

/// No prop reaches further than this many tiles to either side.
inline constexpr int prop_reach = 2;

void draw_tree(const Pen& pen, const Theme& theme, Random random);
/// Draws a distant tree, with one colour and only a few shapes.
void draw_far_tree(const Pen& pen, Tree tree, Color color);
/// Draws a randomly chosen tuft, flower, stone or bush.
void draw_undergrowth(const Pen& pen, const Theme& theme, Random random);
void draw_flag(const Pen& pen, const Theme& theme);
/// Draws the running figure. `stride` is the phase of its gait, in whole cycles of the legs.
void draw_runner(const Pen& pen, const Theme& theme, const Runner& runner, double stride);

} // namespace seedreel::platform
