#pragma once

#include "kinds/tiled/tiled_map.hpp"
#include "scene/kind.hpp"

namespace seedreel::platform {

std::unique_ptr<Model> make_model();

/// The scene's level, for a map editor. Nothing unless it is a platform scene in the tiles style.
std::optional<TileMap> level_of(const Model& model, const Settings& settings);

} // namespace seedreel::platform
