#pragma once

#include "base/random.hpp"
#include "kinds/pipes/mesher.hpp"

namespace seedreel::pipes {

/// No fitting lies further from its cell's centre than this many pipe radii.
inline constexpr double fitting_reach = 3.2;

/// The colours of a fitting's small parts.
struct Trim {
    Color bolt;
    Color wheel;
};

/// Adds a flange, a sleeve or a valve to a straight pipe. It swells out of the pipe as `grown` goes to 1.
void add_fitting(const Mesher& mesher, Trim trim, Vec3 centre, Vec3 along, double radius, double grown,
                 Random random);

} // namespace seedreel::pipes
