#pragma once

#include "core/base/math.hpp"
#include "core/params/keys.hpp"
#include "kinds/platform/theme.hpp"
#include "scene/settings.hpp"

namespace seedreel::platform {

enum class Style : std::uint8_t { tiles, hills, line };
enum class Noise : std::uint8_t { perlin, flash };
enum class CloudStyle : std::uint8_t { round, soft, wisps };
enum class Extent : std::uint8_t { follow, level };

/// Lengths in `[platform]` are in design pixels: the pixels of an image with this short side. They scale with
/// the frame.
inline constexpr double design_side = 1080;
inline constexpr double line_design_side = 700;

/// The keys of the sky and the air. An empty value stands for "auto", which the theme and the seed decide.
struct Weather {
    static constexpr int most_clouds = 64;

    Between<std::optional<Vec2>> sun_position;
    double sun_size = 1;
    double sun_glow = 0;
    Between<std::optional<double>> stars;
    Between<std::optional<double>> clouds;
    CloudStyle cloud_style = CloudStyle::round;
    double mist = 0;
    double rim_light = 0;

    /// Returns the keys, which take effect only when `has_sky` holds.
    Keys keys(const Condition& has_sky);
};

/// The table `[platform]`.
struct Options {
    Style style = Style::tiles;
    Noise noise = Noise::perlin;
    int octaves = 3;
    double period = 14;
    bool fractal = true;
    std::optional<int> column;
    int hold = 4;
    double step = 40;
    double range = 480;
    double speed = 360;
    double drift = 0;
    /// The index of the chosen theme in `themes()`.
    std::size_t theme = 0;
    Between<std::optional<std::vector<Color>>> colors;
    /// The scene's colour, or "auto", for each entry of `theme_parts`.
    std::array<AutoColor, theme_parts.size()> part_colors;
    Weather weather;
    int layers = 6;
    Color color = rgb(0);
    double line_width = 1;
    int length = 200;
    int tile_size = 60;
    int jump_height = 3;
    int jump_gap = 3;
    double gaps = 0.45;
    bool runner = true;
    bool scenery = true;
    Extent view = Extent::follow;
    double zoom = 1;
    Vec2 pan;

    Keys keys();

    /// The height of a level in tiles.
    [[nodiscard]] int rows() const { return round_to_int(design_side / tile_size); }
    /// Returns the named theme, with the scene's colour keys applied to it.
    [[nodiscard]] Theme colored_theme() const;

    /// Returns the ground's scrolling speed per second, in units that are each `unit` design pixels long.
    [[nodiscard]] Speed scroll_speed(const Settings& settings, double unit = 1) const {
        return {settings.animation, "platform.speed", speed, unit};
    }
    [[nodiscard]] Speed drift_speed(const Settings& settings) const {
        return {settings.animation, "platform.drift", drift};
    }
};

} // namespace seedreel::platform
