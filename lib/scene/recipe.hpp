#pragma once

#include "scene/scene.hpp"

namespace seedreel {

// A recipe is a scene with every key written out, as outputs store it. An earlier release wrote fewer keys,
// so recipes are compared only after they are loaded and given their defaults.

/// The recipe that this release would write for the same scene. One that it cannot load comes back as it is.
Value upgraded_recipe(const Value& stored, Kinds kinds);

/// Each key at which a stored recipe differs from one of this release's.
std::vector<Difference> recipe_differences(const Value& stored, const Value& current, Kinds kinds);

/// `seed is 3 there and 4 here`, for each difference, with these words in place of "there" and "here".
std::string differences_text(const std::vector<Difference>& found, std::string_view there = "there",
                             std::string_view here = "here");

// What the key declarations say, for people and for editors.

/// A scene file with every key, its range and a comment. Keys that it does not use are commented out.
std::string annotated_scene(const Scene& scene);

/// The JSON Schema of scene files.
Value scene_schema(Kinds kinds);

} // namespace seedreel
