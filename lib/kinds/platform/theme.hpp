#pragma once

#include "core/image/color.hpp"

#include <array>
#include <span>

namespace seedreel::platform {

enum class Tree : std::uint8_t { leafy, pine, cactus };

struct Theme {
    const char* name;
    Color zenith;
    Color horizon;
    Color sun;
    /// The sun's distance from the top of the frame, as a fraction of the frame's height.
    double sun_height;
    bool stars;
    Color cloud;
    /// The colours of the farthest and the nearest ridge. The ridges between them are blends of the two.
    Color far_hill;
    Color near_hill;
    Color grass;
    Color earth;
    Color deep_earth;
    Color leaves;
    Color flower;
    Tree tree;

    // The colours below are the same in every named theme, or are derived from the theme's earth colour.
    Color bark = transparent;
    Color stone = transparent;
    Color coat = rgb(0xf2453d);
    Color trousers = rgb(0x27305c);
    Color skin = rgb(0xffd9b3);
    Color scarf = rgb(0xffd23f);
    Color shoes = rgb(0xffffff);
    Color flag = rgb(0xffffff);
    Color checks = rgb(0x22243a);
    Color pole = rgb(0xe8ebf2);
    Color finial = rgb(0xffc93c);
};

std::span<const Theme> themes();

inline Color lighter(Color color, double t) { return blend(color, rgb(0xffffff), t); }
/// Darkens a colour by the fraction `t`. It blends towards dark blue, as shade does under a sky.
inline Color darker(Color color, double t) { return blend(color, rgb(0x120c2b), t); }

/// One of a theme's colours, and the key that sets it.
struct ThemePart {
    const char* key;
    Color Theme::* color;
    const char* help;
    bool is_in_hills = false;
    /// Computes the part's default colour from the parts that are listed before it. It is null if the theme
    /// gives the colour directly.
    Color (*derive)(const Theme&) = nullptr;
};

inline constexpr std::array theme_parts{
    ThemePart{"sky_color", &Theme::zenith, "The top of the sky", true},
    ThemePart{"horizon_color", &Theme::horizon, "The foot of the sky, and the mist", true},
    ThemePart{"sun_color", &Theme::sun, "The sun, or the moon and stars", true},
    ThemePart{"cloud_color", &Theme::cloud, "The clouds", true},
    ThemePart{"far_color", &Theme::far_hill, "The farthest ridge", true},
    ThemePart{"near_color", &Theme::near_hill, "The nearest ridge, before its shade", true},
    ThemePart{"grass_color", &Theme::grass, "The top of the ground"},
    ThemePart{"earth_color", &Theme::earth, "The earth under that"},
    ThemePart{"deep_earth_color", &Theme::deep_earth, "The earth at the foot of the frame"},
    ThemePart{"leaf_color", &Theme::leaves, "Trees and bushes"},
    ThemePart{"flower_color", &Theme::flower, "Flowers"},
    ThemePart{"bark_color", &Theme::bark, "Trunks", false,
              [](const Theme& theme) { return darker(theme.earth, 0.3); }},
    ThemePart{"stone_color", &Theme::stone, "Stones in the grass", false,
              [](const Theme& theme) { return blend(rgb(0xa9b0bd), theme.earth, 0.3); }},
    ThemePart{"coat_color", &Theme::coat, "The runner's coat and hood"},
    ThemePart{"trouser_color", &Theme::trousers, "The runner's trousers and eye"},
    ThemePart{"skin_color", &Theme::skin, "The runner's face and hands"},
    ThemePart{"scarf_color", &Theme::scarf, "The runner's scarf"},
    ThemePart{"shoe_color", &Theme::shoes, "The runner's shoes and bobble"},
    ThemePart{"flag_color", &Theme::flag, "The flag's cloth"},
    ThemePart{"check_color", &Theme::checks, "The checks on the flag"},
    ThemePart{"pole_color", &Theme::pole, "The flag's pole"},
    ThemePart{"finial_color", &Theme::finial, "The ball on the pole"},
};

/// Returns a theme with the plants and the time of day of `base`, recoloured from a few of the user's
/// colours. Their order does not matter, and each of them appears unchanged in the theme.
Theme recolored(const Theme& base, std::span<const Color> colors);

} // namespace seedreel::platform
