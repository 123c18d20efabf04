#pragma once

#include "kinds/platform/framing.hpp"
#include "kinds/platform/parallax.hpp"
#include "kinds/platform/theme.hpp"

namespace seedreel::platform {

/// What lies behind the hills. Heights are in pixels before the framing.
struct Sky {
    Theme theme;
    Size size;
    Framing framing;
    /// The size of a design pixel, before the framing.
    double scale;
    Random random;

    /// The gradient, the sun or moon, and any stars.
    void add_background(double horizon, Shapes& shapes) const;
    /// Clouds between the frame's top and `lowest`.
    void add_clouds(double lowest, const Parallax& parallax, Shapes& shapes) const;

private:
    /// One frame's worth of stars, with its top left corner at `corner`.
    void add_stars(Vec2 corner, double horizon, Random own, Shapes& shapes) const;
};

} // namespace seedreel::platform
