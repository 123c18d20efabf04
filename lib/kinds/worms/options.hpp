#pragma once

#include "core/params/palette.hpp"
#include "draw/geometry/flat_shapes.hpp"
#include "kinds/studio/options.hpp"
#include "kinds/worms/events.hpp"

namespace seedreel::worms {

enum class Seeding : std::uint8_t { streams, classic };
enum class Edges : std::uint8_t { wrap, clamp };
/// The flat styles are in the order of Ribbon::Style.
enum class Style : std::uint8_t { glossy, flat, glow, silk, solid };

/// The table `[worms]`.
struct Options {
    Traits traits;
    int taper = 1;
    Seeding seeding = Seeding::streams;
    Edges edges = Edges::wrap;
    double flow = 0;
    double flow_scale = 1;
    Style style = Style::glossy;
    Between<Palette> colors{Palette("reef")};
    int rings = 48;
    double shadow = 0.6;
    bool smooth = false;
    double twists = 1.5;
    double opacity = 0.6;
    StudioOptions studio{.lights = {}, .backdrop = Backdrop::wall};
    double tilt = 0;
    double zoom = 1;
    Vec2 pan;
    std::vector<Event> events;

    Keys keys();
};

} // namespace seedreel::worms
