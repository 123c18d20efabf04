// A level as tiles for a map editor.

#include "kinds/platform/level.hpp"
#include "kinds/platform/styles.hpp"
#include "kinds/platform/theme.hpp"

namespace seedreel::platform {
namespace {

enum Tile : std::uint8_t { air, grass, earth, floating };

/// `at` runs from 0 to 1 across the tile, y down.
Color tile_color(const Theme& theme, int tile, Vec2 at) {
    const double scallop = 0.36 + 0.07 * std::abs(direction(at.x).y);
    if (tile != earth && at.y < scallop) {
        return at.y < 0.25 ? theme.grass : darker(theme.grass, 0.2);
    }
    if (tile == floating) {
        return blend(theme.earth, theme.deep_earth, saturate(at.y * 1.5 - 0.7));
    }
    const auto on_stone = [at](Vec2 centre) {
        return length(Vec2{(at.x - centre.x) / 2, at.y - centre.y}) < 0.06;
    };
    if (on_stone({0.3, 0.72})) {
        return lighter(theme.earth, 0.15);
    }
    return on_stone({0.72, 0.28}) ? darker(theme.earth, 0.15) : theme.earth;
}

Image draw_tileset(const Theme& theme, int side) {
    Image image({side * floating, side});
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < image.size().width; ++x) {
            *image.at(x, y) = tile_color(theme, 1 + x / side, {(x % side + 0.5) / side, (y + 0.5) / side});
        }
    }
    return image;
}

Tile tile_at(Column column, int y) {
    if (y >= column.height || y < column.height - column.depth) {
        return air;
    }
    if (column.depth < column.height) {
        return floating;
    }
    return y == column.height - 1 ? grass : earth;
}

} // namespace

TileMap make_tile_map(const Options& options, const Settings& settings) {
    const std::vector<Column> columns = Level(options, settings).columns(0, options.length);
    TileMap map;
    map.cells = {options.length, options.rows()};
    map.tile_size = options.tile_size;
    for (int y = options.rows() - 1; y >= 0; --y) {
        for (const Column column : columns) {
            map.tiles.push_back(tile_at(column, y));
        }
    }
    map.tileset = draw_tileset(options.colored_theme(), options.tile_size);
    const auto pixel = [&](Vec2 point) {
        return Vec2{point.x, options.rows() - point.y} * options.tile_size;
    };
    map.markers = {{"spawn", pixel({spawn_x, static_cast<double>(columns.front().height)})},
                   {"goal", pixel(goal_of(columns))}};
    map.properties = {{"jump_height", options.jump_height}, {"jump_gap", options.jump_gap}};
    map.seed = settings.seed;
    return map;
}

} // namespace seedreel::platform
