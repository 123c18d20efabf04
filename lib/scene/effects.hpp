#pragma once

// What can be known without rendering about which frames are the same. It all follows from what each key
// declares that it affects. Here an image is a frame up to the end of the lens, without its front layers and
// its stamp.

#include "scene/scene.hpp"

namespace seedreel {

/// What the key with this dotted name declares that it affects. An unknown key may affect anything.
Affects declared_effect(const Scene& scene, const std::string& name);

/// The earliest part of the work that a key can change in this scene. That is the key's own declaration,
/// unless the scene carries the key further: a reaction carries the sound into the image, and a layer with a
/// negative z is part of the image. `name` is a dotted name.
Affects effect_of(const Scene& scene, const std::string& name);

/// Grouping key: scenes with equal keys have the same image at any one seed and time.
std::string image_key(const Scene& scene);

/// Whether every repetition of a repeated loop has the same images.
bool has_repeating_images(const Scene& scene);

/// Grouping key for the frames from one time up to another, in a repeated loop. Two such spans have the same
/// frames if their keys are equal and they are whole repetitions apart. A span with no key is like no other.
std::optional<std::string> repetition_key(const Scene& scene, const Fraction& from, const Fraction& to);

} // namespace seedreel
