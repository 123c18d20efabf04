#pragma once

#include "kinds/pipes/options.hpp"
#include "scene/kind.hpp"

namespace seedreel::pipes {

/// Returns the problems in a pipes scene's options: limits that are exceeded, keys that do not fit together,
/// and settings that cannot loop. `latest` is the latest scene time that is rendered.
std::vector<Conflict> find_conflicts(const Options& options, const Settings& settings,
                                     const Fraction& latest);

} // namespace seedreel::pipes
