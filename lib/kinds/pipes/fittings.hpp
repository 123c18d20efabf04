#pragma once

#include "base/random.hpp"
#include "draw/solids.hpp"

namespace seedreel::pipes {

/// No fitting lies further from its cell's centre than this many pipe radii.
inline constexpr double fitting_reach = 3.2;

/// The colours of an ornament.
struct Trim {
    Color body;
    Color bolt;
    Color wheel;
};

/// A flange, a sleeve or a valve for a straight pipe. It swells out of the pipe as `grown` goes to 1.
Assembly fitting_on(const Pipe& pipe, Trim trim, double grown, Random random);

} // namespace seedreel::pipes
