#pragma once

// What can be known, without drawing, about which frames are the same. A frame's picture is all of it up to
// the end of the lens: the frame without its front layers and its stamp.

#include "scene/scene.hpp"

namespace seedreel {

/// Scenes with the same key have the same picture, for any one seed and time.
std::string picture_key(const Scene& scene);

/// Whether a repeated loop has the same pictures in each lap.
bool has_repeating_pictures(const Scene& scene);

/// For the frames from one offset up to another, in a repeated loop. Two such stretches that are whole laps
/// apart and have the same key have the same frames. Nothing if they could be the same as no others.
std::optional<std::string> stretch_key(const Scene& scene, const Fraction& from, const Fraction& to);

} // namespace seedreel
