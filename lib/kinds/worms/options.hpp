#pragma once

#include "core/params/palette.hpp"
#include "draw/geometry/flat_shapes.hpp"
#include "kinds/worms/events.hpp"

namespace seedreel::worms {

enum class Seeding : std::uint8_t { streams, classic };
enum class Edges : std::uint8_t { wrap, clamp };

/// The table `[worms]`.
struct Options {
    Traits traits;
    int taper = 1;
    Seeding seeding = Seeding::streams;
    Edges edges = Edges::wrap;
    Ribbon::Style style = Ribbon::Style::glossy;
    Between<Palette> colors{Palette("reef")};
    int rings = 48;
    double shadow = 0.6;
    bool smooth = false;
    double twists = 1.5;
    double opacity = 0.6;
    double zoom = 1;
    Vec2 pan;
    std::vector<Event> events;

    Keys keys();
};

} // namespace seedreel::worms
