// Whole-pixel operations on an area of an image. Alpha is premultiplied until `unpremultiply`.
#pragma once

#include "image/image.hpp"

namespace seedreel {

void fill(Rect area, Color color, MutableImageView image);
/// The images have one size.
void copy(Rect area, ImageView from, MutableImageView to);
/// Puts an underlay of the image's size, which has straight alpha, behind it.
void lay_under(Rect area, ImageView underlay, MutableImageView image);

/// Premultiplied alpha to straight.
void unpremultiply(Rect area, MutableImageView image);

} // namespace seedreel
