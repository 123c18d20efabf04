#pragma once

// Warnings for scenes that are valid, but in which a key does nothing or does far more than its writer is
// likely to have meant.

#include "scene/scene.hpp"

namespace seedreel {

/// Checks a loaded scene. `root` is its document, to which `overrides` have been applied.
void warn_of_surprises(const Value& root, std::span<const Override> overrides, const Settings& settings,
                       Diagnostics& warnings);

/// Warns of each countdown, in the scene or in its shots, that is cut off before it reaches zero.
void warn_of_countdowns(const Value& root, const Scene& scene, Diagnostics& warnings);

/// Warns of the keys that a shot is given but that its edit decides. Call it before the shot is loaded.
void warn_of_ignored_shot_keys(const ShotKeys& shot, const Settings& edit, Diagnostics& warnings);

} // namespace seedreel
