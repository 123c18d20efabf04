#include "kinds/platform/options.hpp"

#include "kinds/platform/theme.hpp"
#include "params/fields.hpp"

namespace seedreel::platform {

Keys Options::keys() {
    const Condition tiles{R"(style is "tiles")", [this] { return style == Style::tiles; }};
    const Condition hills{R"(style is "hills")", [this] { return style == Style::hills; }};
    const Condition line{R"(style is "line")", [this] { return style == Style::line; }};
    const Condition not_tiles{R"(style is "hills" or "line")", [this] { return style != Style::tiles; }};
    const Condition not_hills{R"(style is "tiles" or "line")", [this] { return style != Style::hills; }};
    const Condition not_line{R"(style is "tiles" or "hills")", [this] { return style != Style::line; }};
    Words theme_names;
    for (const Theme& each : themes()) {
        theme_names.emplace_back(each.name);
    }
    return {
        {"style", field::choice(style, {"tiles", "hills", "line"}),
         "A side-scrolling level, layered ridges, or one line"},
        {"noise", field::choice(noise, {"perlin", "flash"}), "libnoise's Perlin noise, or Flash's"},
        {"octaves", field::integer(octaves, 1, 12), "Layers of finer and finer noise"},
        {"period", field::real(period, 2, 10'000), "Samples in a cell of the noise; a tile is one sample"},
        {"fractal", field::boolean(fractal),
         "Sums the octaves with their signs; false sums their magnitudes"},
        {"column", field::automatic(column, [](int& cut) { return field::integer(cut, 0, 99); }),
         "Where the cut through the noise is; auto takes it from the seed"},
        {"hold", field::integer(hold, 1, 64), "Samples for which a reading is held, so that ledges form",
         not_hills},
        {"step", field::real(step, 1, 500), "Pixels from one sample to the next", not_tiles},
        {"range", field::real(range, 0, 2000), "Pixels between the lowest and the highest land"},
        {"speed", field::real(speed, 0, 2000), "Pixels a second of scrolling"},
        {"drift", field::real(drift, 0, 100),
         "Samples a second that the cut moves through the noise, reshaping the land", not_tiles},
        {"theme", field::choice(theme, theme_names), "The colours and the plants", not_line},
        {"layers", field::integer(layers, 1, 10), "How many ridges there are", hills},
        {"color", field::opaque_color(color), "The line's colour", line},
        {"line_width", field::real(line_width, 0.25, 50), "The line's width in pixels", line},
        {"length", field::integer(length, 16, 10'000), "Tiles in the exported level; a flag marks its end",
         tiles},
        {"tile_size", field::integer(tile_size, 16, 120), "Pixels a side of a tile", tiles},
        {"jump_height", field::integer(jump_height, 1, 6), "The highest rise, in tiles", tiles},
        {"jump_gap", field::integer(jump_gap, 1, 8), "The widest gap, in tiles", tiles},
        {"gaps", field::real(gaps, 0, 1), "The share of ledges that end in a gap", tiles},
        {"runner", field::boolean(runner), "Shows the runner", tiles},
        {"scenery", field::boolean(scenery), "Shows hills, clouds and plants", tiles},
        {"view", field::choice(view, {"follow", "level"}),
         "Follows the runner, or shows the whole level; its default size is then the level's", tiles},
    };
}

} // namespace seedreel::platform
