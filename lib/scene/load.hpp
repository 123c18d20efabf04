#pragma once

#include "core/params/document.hpp"
#include "core/params/value.hpp"
#include "scene/asset_store.hpp"
#include "scene/load_shots.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// Takes each layer that is set to false out of a scene's document, with all that refers to it: its
/// keyframes, reactions and columns, and its name where pipes avoid or fill it.
void remove_false_layers(Value& root);

/// Makes a scene from a document, after applying `overrides` to it. Throws one InputError with all that is
/// wrong. Keys that have no effect are reported in `warnings`. Without `assets` it opens no file, and the
/// scene can be compared but not drawn.
Scene load_scene(Value root, std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings,
                 AssetStore* assets = nullptr, const ShotSetting* as_shot = nullptr);

/// Applies `overrides` to `root`, and returns a scene that has the document's kind, layers and columns, with
/// defaults for all else. The result serves to find out which keys exist. Throws an InputError if the
/// document has neither a kind nor shots.
Scene blank_scene(Value& root, std::span<const Override> overrides, Kinds kinds);

/// Throws an InputError if the document has a newer format than this program reads.
void check_format(const Value& root);

} // namespace seedreel
