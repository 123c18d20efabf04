#pragma once

#include "base/random.hpp"
#include "draw/studio.hpp"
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

/// The same fitting, roughly, for its shadow. `core` is a ball of the pipe's radius at its centre.
void add_fitting_occluders(const Occluder& core, Vec3 along, double grown, Random random,
                           std::vector<Occluder>& occluders);

} // namespace seedreel::pipes
