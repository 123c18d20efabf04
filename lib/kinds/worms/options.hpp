#pragma once

#include "draw/flat_shapes.hpp"
#include "kinds/worms/events.hpp"
#include "params/palette.hpp"

namespace seedreel::worms {

enum class Seeding : std::uint8_t { streams, classic };
enum class Edges : std::uint8_t { wrap, clamp };

/// The table `[worms]`.
struct Options {
    Traits traits;
    double scale = 1;
    double variety = 0;
    int taper = 1;
    double roam = 0;
    Seeding seeding = Seeding::streams;
    Edges edges = Edges::wrap;
    Ribbon::Style style = Ribbon::Style::glossy;
    Palette colors{"reef"};
    int rings = 48;
    double shadow = 0.6;
    std::vector<Event> events;

    Keys keys();
};

} // namespace seedreel::worms
