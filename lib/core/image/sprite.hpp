#pragma once

#include "core/image/image.hpp"

namespace seedreel {

/// A picture with straight alpha and a place in the frame.
using Sprite = ImageOf<Color>;

/// One colour, as opaque as `coverage` says.
Sprite tinted(const ImageOf<float>& coverage, Color color);

/// The part in `clip` of an image that is stretched over `bounds`. Where that is its own size, on whole
/// pixels, it keeps its own colours. With `oversampling`, it has only the detail of a picture that many times
/// smaller.
Sprite resampled(ImageView image, Bounds bounds, Rect clip, int oversampling = 1);

/// Lays a row of pixels over another. Both have straight alpha, and `opacity` is 0 to 256.
void lay_over(std::span<const Color> top, int opacity, Color* bottom);

/// Lays the part of a sprite that is inside an image, and inside `clip`, over it. `opacity` is 0 to 1.
void lay_over(const Sprite& sprite, double opacity, MutableImageView image,
              Rect clip = {0, 0, max_side, max_side});

/// Lays the part of one sprite that is inside another over it.
void lay_over(const Sprite& top, Sprite& bottom, double opacity = 1);

/// The same with all of both.
Sprite stacked(Sprite bottom, Sprite top, double opacity = 1);

} // namespace seedreel
