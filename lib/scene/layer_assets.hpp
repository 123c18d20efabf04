#pragma once

#include "scene/asset_store.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// Loads each layer's image, fonts, cues or spectrum, and checks that its words can be drawn. Throws one
/// InputError with all that is wrong. `root` is the scene's document, which gives the errors their locations.
void load_layers(Settings& settings, const Value& root, AssetStore& store);

/// Checks that each text that a keyframe gives to a layer can be drawn with the layer's fonts. Layers that
/// are not loaded are skipped. Throws InputError.
void require_drawable_texts(const Settings& settings);

/// Adds a warning for each bad line of a caption file, and for captions that never show. The scene's length
/// and its shots must be known.
void warn_of_captions(const Scene& scene, bool is_shot, Diagnostics& warnings);

/// Sets `is_place_animated` in each layer, once the scene has its animation.
void mark_animated_places(Settings& settings);

/// Returns whether `text_changed_since_1_1` holds for any of the scene's layers, at the start or at a
/// keyframe. It does not look into shots.
bool texts_changed_since_1_1(const Settings& settings);

} // namespace seedreel
