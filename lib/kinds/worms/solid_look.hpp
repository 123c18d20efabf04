#pragma once

#include "draw/geometry/geometry.hpp"
#include "kinds/worms/swarm.hpp"

namespace seedreel::worms {

/// The sizes that relate solid worms to their studio. They are the same in every frame.
struct SolidUnits {
    SolidUnits(const Traits& peak, const Settings& settings);

    /// The view's width and height in the worms' units.
    Vec2 view;
    /// The studio's units in one of the worms' units. The studio's light is made for solids as thick as
    /// pipes.
    double scale;
};

/// Returns the worms as solid bodies in a studio. `color_of` gives a worm's colour from its index.
Geometry describe_solid_worms(std::span<const Body> bodies, const std::function<Color(std::size_t)>& color_of,
                              const Options& options, const SolidUnits& units, Size size);

} // namespace seedreel::worms
