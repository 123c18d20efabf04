#pragma once

#include "kinds/tiled/tiled_map.hpp"
#include "scene/kind.hpp"

namespace seedreel::platform {

std::unique_ptr<Model> make_model();

/// Returns the scene's level as a tile map for a map editor. The result is empty unless the model is a
/// platform scene in the tiles style.
std::optional<TileMap> level_of(const Model& model, const Settings& settings);

/// The class of each tile in the tileset of `level_of`.
inline constexpr std::array<std::string_view, 3> plain_tile_classes{"grass", "earth", "floating"};

/// The art of a whole level at time 0, without the runner.
struct LevelArt {
    struct Layer {
        std::string name;
        /// The layer's scrolling speed, as a fraction of the ground's.
        double parallax = 1;
        Geometry geometry;
    };

    Size size;
    /// All that lies behind the ground, from back to front. The first layer is the sky.
    std::vector<Layer> layers;
    Geometry ground;
};

/// Returns the art of the level that `level_of` returns. The model must be one that has a level.
LevelArt level_art_of(const Model& model, const Settings& settings);

} // namespace seedreel::platform
