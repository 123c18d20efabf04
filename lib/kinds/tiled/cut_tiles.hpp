#pragma once

#include "kinds/tiled/tiled_map.hpp"

#include <string_view>

namespace seedreel {

/// Replaces a map's plain tiles with squares that are cut from `ground`, a picture as large as the map. The
/// rest of the picture becomes one more image layer. `plain_classes` names the class of each plain tile, and
/// a square takes the class of the tile that it replaces.
void cut_tiles_from(Image ground, std::span<const std::string_view> plain_classes, TileMap& map);

} // namespace seedreel
