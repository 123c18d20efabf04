#pragma once

#include "kinds/pipes/options.hpp"
#include "scene/kind.hpp"

namespace seedreel::pipes {

/// What is too much, what does not fit together, and what cannot loop.
std::vector<Conflict> find_conflicts(const Options& options, const Settings& settings,
                                     const Fraction& latest);

} // namespace seedreel::pipes
