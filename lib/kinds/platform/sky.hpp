#pragma once

#include "kinds/platform/parallax.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/theme.hpp"
#include "kinds/platform/viewport.hpp"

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

/// The hills and far trees behind a level.
class FarHills {
public:
    /// The speeds of its ridges, from the front, as fractions of the ground's.
    static constexpr std::array speed_ratios{0.55, 0.32, 0.16};

    explicit FarHills(Random random);

    /// `scale` is a design pixel's size in the frame.
    void add(const Viewport& viewport, const Theme& theme, double scale, const Scroll& scroll,
             Ridges& ridges) const;

private:
    Random random_;
    Perlin noise_;
};

} // namespace seedreel::platform
