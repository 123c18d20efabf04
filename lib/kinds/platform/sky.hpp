#pragma once

#include "kinds/platform/parallax.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/theme.hpp"
#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

/// Builds the shapes of the sky behind the hills. Heights are in pixels, before the zoom and pan are applied.
struct Sky {
    Theme theme;
    Size size;
    Framing framing;
    /// The size of a design pixel in the frame's pixels, before the zoom is applied.
    double scale;
    Random random;

    /// Adds the sky's gradient, the sun or moon, and any stars. `horizon` is the y at which the gradient
    /// ends.
    void add_background(double horizon, Shapes& shapes) const;
    /// Adds clouds between the top of the frame and the y `lowest`.
    void add_clouds(double lowest, const Parallax& parallax, Shapes& shapes) const;

private:
    /// Adds stars to an area that is one frame wide and `horizon` pixels high, with its top left corner at
    /// `corner`.
    void add_stars(Vec2 corner, double horizon, Random star_random, Shapes& shapes) const;
};

/// The hills and far trees behind a level.
class FarHills {
public:
    /// The scrolling speeds of the far ridges, from the front, as fractions of the ground's speed.
    static constexpr std::array speed_ratios{0.55, 0.32, 0.16};

    explicit FarHills(Random random);

    /// Adds the far hills and their trees to `ridges`. `scale` is the size of a design pixel in the frame's
    /// pixels.
    void add(const Viewport& viewport, const Theme& theme, double scale, const Scroll& scroll,
             Ridges& ridges) const;

private:
    Random random_;
    Perlin noise_;
};

} // namespace seedreel::platform
