#pragma once

#include "scene/scene.hpp"

namespace seedreel {

// A recipe is a scene with every key written out, as outputs store it. An earlier release wrote fewer keys,
// so recipes are compared only after they are loaded and given their defaults.

/// Returns the recipe that this release would write for the scene of a stored recipe. A recipe that cannot be
/// loaded is returned unchanged.
Value upgraded_recipe(const Value& stored, Kinds kinds);

/// Returns each key at which a stored recipe differs from `current`, which this release made. If the kinds
/// differ, it returns only that.
std::vector<Difference> recipe_differences(const Value& stored, const Value& current, Kinds kinds);

/// Formats differences for a message, each as in `seed is 3 there and 4 here`. The arguments `there` and
/// `here` replace those two words.
std::string differences_text(const std::vector<Difference>& found, std::string_view there = "there",
                             std::string_view here = "here");

// The functions below turn the key declarations into documentation for people and for text editors.

/// Returns the text of a scene file with every key, its range and a comment. Keys that the scene does not use
/// are commented out.
std::string annotated_scene(const Scene& scene);

/// Returns the JSON Schema of scene files.
Value scene_schema(Kinds kinds);

} // namespace seedreel
