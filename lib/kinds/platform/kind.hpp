#pragma once

#include "kinds/tiled/tiled_map.hpp"
#include "scene/kind.hpp"

namespace seedreel::platform {

std::unique_ptr<Model> make_model();

/// Returns the scene's level as a tile map for a map editor. The result is empty unless the model is a
/// platform scene in the tiles style.
std::optional<TileMap> level_of(const Model& model, const Settings& settings);

} // namespace seedreel::platform
