#pragma once

#include "draw/tile_map.hpp"
#include "system/file.hpp"

namespace seedreel {

/// The tileset's image lies beside the map: level.tmj has level-tiles.png.
Path tileset_path(const Path& map);

/// Writes a map in Tiled's JSON format, and its tileset's image. Each tile's edge is repeated for `padding`
/// pixels around it, so that an engine's filtering reads no neighbour.
void write_tiled_map(const TileMap& map, const Path& path, int padding);

} // namespace seedreel
