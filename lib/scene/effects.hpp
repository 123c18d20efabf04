#pragma once

// These functions tell, without rendering, which frames are the same. They rely on what each key declares
// that it affects. An image here is a frame up to the end of the lens, without its front layers and its
// stamp.

#include "scene/scene.hpp"

namespace seedreel {

/// Returns what the key with this dotted name declares that it affects. An unknown key may affect anything.
Affects declared_effect(const Scene& scene, const std::string& name);

/// Returns the earliest part of the work that the key with this dotted name can change in this scene. That is
/// what the key declares, unless the scene carries it further: a reaction carries the sound into the image,
/// and a layer with a negative z is part of the image.
Affects effect_of(const Scene& scene, const std::string& name);

/// Returns a grouping key: scenes with equal keys have the same image at any one seed and time.
std::string image_key(const Scene& scene);

/// Returns whether the scene is a repeated loop whose repetitions all have the same images.
bool has_repeating_images(const Scene& scene);

/// Returns a grouping key for the frames from the time `from` up to `to` in a repeated loop. Two such spans
/// have the same frames if their keys are equal and they are whole repetitions apart. Returns nothing if the
/// span cannot be assumed to match any other.
std::optional<std::string> repetition_key(const Scene& scene, const Fraction& from, const Fraction& to);

} // namespace seedreel
