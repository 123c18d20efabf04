#pragma once

// Capsules that stand for solids where their exact shapes would cost too much.

#include "draw/solids.hpp"
#include "draw/studio.hpp"

#include <span>

namespace seedreel {

/// For shadows and reflections.
void add_occluders(std::span<const Part> parts, std::vector<Occluder>& capsules);

/// Some that lie wholly inside the parts, and so hide whatever is behind them.
void add_interiors(std::span<const Part> parts, std::vector<Occluder>& capsules);

} // namespace seedreel
