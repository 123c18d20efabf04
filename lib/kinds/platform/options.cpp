#include "kinds/platform/options.hpp"

#include "core/params/fields.hpp"
#include "kinds/platform/theme.hpp"

#include <fmt/format.h>

namespace seedreel::platform {
namespace {

Field colors_field(std::vector<Color>& colors) {
    return field::with_example(field::colors(colors, 2, 6), Value::List{"#0b1f3a", "#ff4f79"});
}

} // namespace

Keys Weather::keys(const Condition& has_sky) {
    using field::keyed;
    const auto up_to = [](double most) {
        return [most](double& member) { return field::real(member, 0, most); };
    };
    Keys all{
        {"sun_position",
         keyed(field::automatic(sun_position, [](Vec2& point) { return field::vector(point, 4); })),
         "The sun's centre, in fractions of the frame from its top left; auto is in the upper right",
         has_sky},
        {"sun_size", keyed(field::real(sun_size, 0, 10)),
         "Multiplies the size of the sun and its halo; 0 hides them", has_sky},
        {"sun_glow", keyed(field::real(sun_glow, 0, 1)),
         "How much the halo's rings melt into a wide, soft glow", has_sky},
        {"stars", keyed(field::automatic(stars, up_to(1))),
         "How bright the stars are; auto is 1 in the night theme, and otherwise 0", has_sky},
        {"clouds", keyed(field::automatic(clouds, up_to(most_clouds))),
         "How many clouds there are across the frame; auto is about four", has_sky},
        {"cloud_style", field::choice(cloud_style, {"round", "soft", "wisps"}),
         "Crisp round clouds, painted heaps that the sun lights, or long thin streaks", has_sky},
        {"mist", keyed(field::real(mist, 0, 1)), "Thickens the mist in the valleys between ridges", has_sky},
        {"rim_light", keyed(field::real(rim_light, 0, 1)), "Lights the crests that face the sun", has_sky},
    };
    for (Key& key : all) {
        key.field.affects = Affects::image;
    }
    return all;
}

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
    using field::keyed;
    const auto land = [](Field field) {
        return field::fixed(std::move(field), "the land is made from it, and would jump");
    };
    const auto spacing = [](Field field) {
        return field::fixed(std::move(field), "all the land would slide past; keyframe platform.zoom");
    };
    Keys keys{
        {"style", field::choice(style, {"tiles", "hills", "line"}),
         "A side-scrolling level, layered ridges, or one line"},
        {"noise", field::choice(noise, {"perlin", "flash"}), "libnoise's Perlin noise, or Flash's"},
        {"octaves", land(field::integer(octaves, 1, 12)), "Layers of finer and finer noise"},
        {"period", spacing(field::real(period, 2, 10'000)),
         "Samples in a cell of the noise; a tile is one sample"},
        {"fractal", field::boolean(fractal),
         "Sums the octaves with their signs; false sums their magnitudes"},
        {"column", land(field::automatic(column, [](int& cut) { return field::integer(cut, 0, 99); })),
         "The position of the slice through the noise that shapes the land; auto takes it from the seed"},
        {"hold", land(field::integer(hold, 1, 64)),
         "How many samples each noise value is held for, so that ledges form", not_hills},
        {"step", spacing(field::real(step, 1, 500)), "Pixels from one sample to the next", not_tiles},
        {"range", keyed(field::real(range, 0, 2000)), "Pixels between the lowest and the highest land"},
        {"speed", field::integrated(field::real(speed, 0, 2000)), "Pixels a second of scrolling"},
        {"drift", field::integrated(field::real(drift, 0, 100)),
         "Samples a second that the slice moves through the noise, reshaping the land", not_tiles},
        {"theme", field::look(field::choice(theme, theme_names)), "The colours and the plants", not_line},
        {"colors", field::look(keyed(field::automatic(colors, colors_field))),
         "Your own colours, from which the whole palette is derived; auto keeps the theme's palette",
         not_line},
        {"layers", land(field::integer(layers, 1, 10)), "How many ridges there are", hills},
        {"color", field::look(keyed(field::opaque_color(color))), "The line's colour", line},
        {"line_width", field::look(keyed(field::real(line_width, 0.25, 50))), "The line's width in pixels",
         line},
        {"length", land(field::integer(length, 16, 10'000)),
         "Tiles in the exported level; a flag marks its end", tiles},
        {"tile_size", spacing(field::integer(tile_size, 16, 120)), "A tile's width and height in pixels",
         tiles},
        {"jump_height", land(field::integer(jump_height, 1, 6)), "The highest rise, in tiles", tiles},
        {"jump_gap", land(field::integer(jump_gap, 1, 8)), "The widest gap, in tiles", tiles},
        {"gaps", land(field::real(gaps, 0, 1)), "The fraction of ledges that end in a gap", tiles},
        {"runner", field::boolean(runner), "Shows the runner", tiles},
        {"scenery", field::look(field::boolean(scenery)), "Shows hills, clouds and plants", tiles},
        {"view", field::choice(view, {"follow", "level"}),
         "Follows the runner, or shows the whole level; the frame's size then defaults to the level's",
         tiles},
        {"zoom", keyed(field::real(zoom, 0.25, 8)), "Magnifies the picture about its middle"},
        {"pan", keyed(field::vector(pan, 2000)), "Pixels that the view is moved to the right and up"},
    };
    const Keys of_weather = weather.keys(not_line);
    keys.insert(std::ranges::find(keys, "layers", &Key::name), of_weather.begin(), of_weather.end());
    for (std::size_t i = 0; i < theme_parts.size(); ++i) {
        const ThemePart& part = theme_parts[i];
        keys.push_back({part.key, keyed(field::automatic(part_colors[i], field::opaque_color)), part.help,
                        part.is_in_hills ? not_line : tiles});
    }
    return keys;
}

Theme Options::colored_theme() const {
    const Theme& named = themes()[theme];
    Theme result = colors.from ? recolored(named, *colors.from) : named;
    const Theme next = colors.to ? recolored(named, *colors.to) : named;
    for (std::size_t i = 0; i < theme_parts.size(); ++i) {
        const ThemePart& part = theme_parts[i];
        const Color usual = part.derive != nullptr
                                ? part.derive(result)
                                : mix_in_oklab(result.*part.color, next.*part.color, colors.t);
        result.*part.color = resolve(part_colors[i], usual);
    }
    return result;
}

} // namespace seedreel::platform
