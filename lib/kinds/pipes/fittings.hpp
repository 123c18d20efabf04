#pragma once

#include "core/random.hpp"
#include "kinds/pipes/tubing.hpp"

namespace seedreel::pipes {

/// No fitting lies further from its cell's centre than this many pipe radii.
inline constexpr double fitting_reach = 3.2;

/// Adds a flange, a sleeve or a valve to a straight pipe. It swells out of the pipe as `grown` goes to 1.
void add_fitting(const Tubing& tubing, Vec3 centre, Vec3 along, double radius, double grown, Random random);

} // namespace seedreel::pipes
