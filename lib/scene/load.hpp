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

/// Reads a document after applying `overrides` to it. Throws one InputError with all that is wrong.
/// Keys that the scene's other keys make useless are added to `warnings`.
/// Without `assets` it opens no file, and the scene can be compared but not drawn.
Scene load_scene(Value root, std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings,
                 AssetStore* assets = nullptr, const ShotSetting* as_shot = nullptr);

/// A scene with the kind, the layers and the columns that the edited document has, and with defaults for all
/// else. It shows which keys there are. The edits are applied to `root`. Throws an InputError if there is no
/// kind.
Scene blank_scene(Value& root, std::span<const Override> overrides, Kinds kinds);

/// Throws an InputError if the document has a newer format than this program reads.
void check_format(const Value& root);

} // namespace seedreel
