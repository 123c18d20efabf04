#pragma once

#include "core/file.hpp"
#include "scene/kind.hpp"

namespace seedreel {

/// The tileset's image lies beside the map: level.tmj has level-tiles.png.
Path tileset_path(const Path& map);

/// Writes a map in Tiled's JSON format, and its tileset's image.
void write_tiled_map(const TileMap& map, const Path& path);

} // namespace seedreel
