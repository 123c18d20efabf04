#pragma once

#include "kinds/worms/options.hpp"

namespace seedreel::worms {

/// Returns the conflicts among the worms' keys and the settings, as Model::conflicts describes them.
std::vector<Conflict> find_conflicts(const Options& options, const Settings& settings,
                                     const Fraction& latest);

} // namespace seedreel::worms
