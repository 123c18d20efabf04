#pragma once

#include "core/image/image.hpp"

namespace seedreel {

/// Returns whether two pictures differ at a pixel only because an edge there is smoothed differently, or has
/// moved by a part of a pixel.
bool is_antialiasing(ImageView expected, ImageView actual, int x, int y);

} // namespace seedreel
