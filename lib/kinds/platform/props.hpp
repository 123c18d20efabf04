#pragma once

// The things that stand on the ground. Each is drawn with its foot at the pen's origin.

#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

/// No prop reaches further than this many tiles to either side.
inline constexpr int prop_reach = 2;

void draw_tree(const Pen& pen, const Theme& theme, Random random);
/// The same in one colour and few shapes, for the distance.
void draw_far_tree(const Pen& pen, Tree tree, Color color);
/// A tuft, a flower, a stone or a bush.
void draw_undergrowth(const Pen& pen, const Theme& theme, Random random);
void draw_flag(const Pen& pen, const Theme& theme);
/// `stride` counts whole cycles of the legs.
void draw_runner(const Pen& pen, const Theme& theme, const Runner& runner, double stride);

} // namespace seedreel::platform
