#pragma once

// The things that stand on the ground. Each is drawn with its foot at the sketch's origin.

#include "kinds/platform/stage.hpp"

namespace seedreel::platform {

/// No prop reaches further than this many tiles to either side.
inline constexpr int prop_reach = 2;

void draw_tree(const Sketch& sketch, const Theme& theme, Random random);
/// The same in one colour and few shapes, for the distance.
void draw_far_tree(const Sketch& sketch, Tree tree, Color color);
/// A tuft, a flower, a stone or a bush.
void draw_undergrowth(const Sketch& sketch, const Theme& theme, Random random);
void draw_flag(const Sketch& sketch);
/// `stride` counts whole cycles of the legs.
void draw_runner(const Sketch& sketch, const Runner& runner, double stride);

} // namespace seedreel::platform
