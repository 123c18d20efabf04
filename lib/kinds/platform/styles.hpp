#pragma once

#include "kinds/platform/kind.hpp"
#include "kinds/platform/options.hpp"
#include "kinds/tiled/tiled_map.hpp"
#include "scene/kind.hpp"

namespace seedreel::platform {

std::unique_ptr<Simulation> simulate_line(const Options& options, const Settings& settings);
std::unique_ptr<Simulation> simulate_hills(const Options& options, const Settings& settings);
std::unique_ptr<Simulation> simulate_tiles(const Options& options, const Settings& settings);

/// These two functions return the scrolling speeds of a style's distant ridges and clouds, as fractions of
/// the ground's speed.
std::vector<double> hills_speed_ratios(const Options& options, const Settings& settings);
std::vector<double> tiles_speed_ratios(const Options& options);

TileMap make_tile_map(const Options& options, const Settings& settings);
LevelArt level_art(Options options, const Settings& settings);

inline Value points_value(const std::vector<Vec2>& points) {
    Value::List pairs;
    for (const Vec2 point : points) {
        pairs.emplace_back(Value::List{point.x, point.y});
    }
    return pairs;
}

} // namespace seedreel::platform
