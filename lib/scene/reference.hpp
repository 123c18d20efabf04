#pragma once

// What the key declarations say, for people and for editors.

#include "scene/scene.hpp"

namespace seedreel {

/// A scene file with every key, its range and a comment. Keys that it does not use are commented out.
std::string annotated_scene(const Scene& scene);

/// The JSON Schema of scene files.
Value scene_schema(Kinds kinds);

} // namespace seedreel
