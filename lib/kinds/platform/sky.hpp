#pragma once

#include "kinds/platform/parallax.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/theme.hpp"
#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

/// Builds the shapes of the sky behind the hills, and of the air between them. Heights are in pixels, before
/// the zoom and pan are applied.
struct Sky {
    Theme theme;
    Size size;
    Framing framing;
    /// The size of a design pixel in the frame's pixels, before the zoom is applied.
    double scale;
    Random random;
    Weather weather;
    /// The y at which the sky's gradient ends.
    double horizon;

    /// Returns the centre of the sun or the moon.
    [[nodiscard]] Vec2 sun() const;
    /// Adds the sky's gradient, the sun or moon, and any stars.
    void add_background(Shapes& shapes) const;
    /// Adds clouds between the top of the frame and the y `lowest`.
    void add_clouds(double lowest, const Parallax& parallax, Shapes& shapes) const;

    /// Returns a ridge's paint with more mist at its foot. `distance` runs from 0 for a near ridge to 1 for a
    /// far one.
    [[nodiscard]] Paint misted(Paint paint, double distance) const;
    /// Returns banks of mist that drift at about the y `level`.
    [[nodiscard]] Shapes mist_banks(double level, const Parallax& parallax, Random bank_random) const;
    /// Returns the light on a ridge's crest, if there is any. `nearness` runs from 0 for a far ridge to 1 for
    /// a near one.
    [[nodiscard]] std::optional<RimLight> rim_light(double nearness) const;

private:
    void add_sun(Shapes& shapes) const;
    [[nodiscard]] Color mist_color() const;
    /// Adds stars to an area that is one frame wide and `horizon` pixels high, with its top left corner at
    /// `corner`. `brightest` runs from 0 to 1.
    void add_stars(Vec2 corner, double brightest, Random star_random, Shapes& shapes) const;
};

} // namespace seedreel::platform
