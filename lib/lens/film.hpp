#pragma once

#include "image/image.hpp"

namespace seedreel {

/// Darkens an area towards the frame's corners, and adds grain to it. Each pixel depends only on itself and
/// its place, so what stands still in a video stays the same, and costs its encoder nothing.
void vignette_and_dither(double vignette, double dither, Rect area, MutableImageView image);

} // namespace seedreel
