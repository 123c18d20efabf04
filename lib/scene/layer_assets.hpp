#pragma once

#include "scene/asset_store.hpp"
#include "scene/settings.hpp"

namespace seedreel {

/// Gives each layer its picture, its fonts, its cues or its spectrum, and checks that its words can be drawn.
/// Throws one InputError with all that is wrong. `root` is the scene's document, for the places.
void load_layers(Settings& settings, const Value& root, AssetStore& store);

/// The same check for the words that keyframes give to layers which have their fonts.
void require_drawable_texts(const Settings& settings);

} // namespace seedreel
