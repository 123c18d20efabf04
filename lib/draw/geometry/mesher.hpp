#pragma once

// Turns the parts of solids into meshes for drawing, and into capsules. A capsule approximates a solid where
// its exact shape would cost too much.

#include "draw/geometry/geometry.hpp"
#include "draw/geometry/solids.hpp"
#include "draw/geometry/studio.hpp"

#include <span>

namespace seedreel {

/// Appends the capsules that approximate the parts in shadows and reflections.
void add_occluders(std::span<const Part> parts, std::vector<Occluder>& capsules);

/// Appends capsules that lie wholly inside the parts, and so hide whatever is behind them. Only pipes with
/// round ends get such capsules.
void add_interiors(std::span<const Part> parts, std::vector<Occluder>& capsules);

/// Appends a part's mesh of bands and balls, which is fine enough to look round at its size on the screen.
void add_mesh(const Part& part, const Space& space, Shapes& shapes);

/// Returns a part's mesh as bands alone, which are right from any side. It is as fine as for `detail` pixels
/// in a unit of length.
std::vector<Band> bands_of(const Part& part, double detail);

} // namespace seedreel
