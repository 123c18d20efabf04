#pragma once

#include "draw/geometry/geometry.hpp"
#include "draw/geometry/solids.hpp"
#include "draw/geometry/studio.hpp"

#include <span>

namespace seedreel {

// Capsules that stand for solids where their exact shapes would cost too much.

/// For shadows and reflections.
void add_occluders(std::span<const Part> parts, std::vector<Occluder>& capsules);

/// Some that lie wholly inside the parts, and so hide whatever is behind them.
void add_interiors(std::span<const Part> parts, std::vector<Occluder>& capsules);

/// Cuts a part into bands and balls, finely enough to look round at the size that the camera sees it.
void add_mesh(const Part& part, const Space& space, Shapes& shapes);

} // namespace seedreel
