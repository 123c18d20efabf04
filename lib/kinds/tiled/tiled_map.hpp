#pragma once

#include "core/base/math.hpp"
#include "core/image/image.hpp"
#include "core/system/file.hpp"

#include <functional>
#include <string>
#include <vector>

namespace seedreel {

/// A picture as large as the map, which lies behind the tiles.
struct ImageLayer {
    std::string name;
    /// The layer's scrolling speed, as a fraction of the tiles'.
    double parallax = 1;
    /// The picture is drawn only when it is written, so that the layers are never all in memory.
    std::function<Image()> draw;
};

/// A finished level in the terms of a map editor. Cells run row by row from the top.
struct TileMap {
    Size cells;
    int tile_size = 0;
    /// The tile in each cell. 0 is an empty cell, and n is the nth square of `tileset`, row by row. Every
    /// tile is solid.
    std::vector<int> tiles;
    Image tileset;
    /// The class of each tile, such as "grass". It is empty if the tiles have none.
    std::vector<std::string> tile_classes;
    /// The image layers, from back to front.
    std::vector<ImageLayer> images;
    /// Named points of the level, such as the spawn and the goal, in pixels.
    std::vector<std::pair<std::string, Vec2>> markers;
    std::vector<std::pair<std::string, int>> properties;
    std::int64_t seed = 0;
};

/// Returns the paths of the pictures that lie beside a map: level.tmj has level-tiles.png, and then one such
/// as level-sky.png for each image layer.
std::vector<Path> picture_paths(const TileMap& map, const Path& path);

/// Writes a map in Tiled's JSON format, and its pictures. Each tile's edge is repeated for `padding`
/// pixels around it, so that an engine's filtering reads no neighbour.
void write_tiled_map(const TileMap& map, const Path& path, int padding);

} // namespace seedreel
