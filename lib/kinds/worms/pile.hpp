#pragma once

#include "kinds/worms/swarm.hpp"

namespace seedreel::worms {

/// Returns the number of equal steps in which a body's spine is sampled, to find where it touches others.
int spine_step_count(double length, double half_width);

/// Lays each body on the ground and over the bodies before it, with its head over its own tail. Returns the
/// heights of each body's axis at even steps from head to tail.
///
/// A body rises before it touches another, so the heights change smoothly as the worms move. They depend on
/// nothing but the bodies. The world repeats with `period`.
std::vector<std::vector<double>> resting_heights(std::span<const Body> bodies, Vec2 period);

} // namespace seedreel::worms
