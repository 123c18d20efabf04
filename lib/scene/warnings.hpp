#pragma once

// Warnings for scenes that are valid, but in which a key does nothing or does far more than its writer is
// likely to have meant.

#include "scene/scene.hpp"

namespace seedreel {

/// Adds warnings about keys of a loaded scene that do nothing, or that probably do more than was meant.
/// `root` is the scene's document, to which `overrides` have been applied.
void warn_of_surprises(const Value& root, std::span<const Override> overrides, const Settings& settings,
                       Diagnostics& warnings);

/// Returns the location of the first of these dotted keys that the user set, as opposed to a built-in scene
/// or a recipe. If the user set none, it returns the location of the first key.
std::string place_to_blame(const Value& root, const Words& suspects);

/// Warns of each countdown and each layer's exit that the end of the video, or of a shot, cuts off.
void warn_of_cut_endings(const Value& root, const Scene& scene, Diagnostics& warnings);

/// Warns of the keys that a shot sets but that its sequence decides. Call it before the shot is loaded.
void warn_of_ignored_shot_keys(const ShotKeys& shot, const Settings& sequence, Diagnostics& warnings);

} // namespace seedreel
