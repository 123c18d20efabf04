#pragma once

#include "core/base/math.hpp"
#include "core/image/image.hpp"
#include "core/system/file.hpp"

#include <string>
#include <vector>

namespace seedreel {

/// A finished level in the terms of a map editor. Cells run row by row from the top.
struct TileMap {
    Size cells;
    int tile_size = 0;
    /// The tile in each cell. 0 is an empty cell, and n is the nth square of `tileset` from the left. Every
    /// tile is solid.
    std::vector<int> tiles;
    Image tileset;
    /// Named points of the level, such as the spawn and the goal, in pixels.
    std::vector<std::pair<std::string, Vec2>> markers;
    std::vector<std::pair<std::string, int>> properties;
    std::int64_t seed = 0;
};

/// Returns the path of a map's tileset image, which lies beside the map: level.tmj has level-tiles.png.
Path tileset_path(const Path& map);

/// Writes a map in Tiled's JSON format, and its tileset's image. Each tile's edge is repeated for `padding`
/// pixels around it, so that an engine's filtering reads no neighbour.
void write_tiled_map(const TileMap& map, const Path& path, int padding);

} // namespace seedreel
