#pragma once

#include "core/image/image.hpp"

namespace seedreel {

/// An image with straight alpha, whose area is its position in the frame.
using Sprite = ImageOf<Color>;

/// Returns a sprite of one colour, with the colour's alpha multiplied by `coverage` at each pixel.
Sprite tinted(const ImageOf<float>& coverage, Color color);

/// Stretches an image over `bounds`, and returns the part that lies in `clip`. If `bounds` has the image's
/// size and lies on whole pixels, the colours are unchanged. With `oversampling` above 1, the result has only
/// the detail of one that many times smaller.
Sprite resampled(ImageView image, Bounds bounds, Rect clip, int oversampling = 1);

/// Composites a row of pixels over another. Both have straight alpha, and `opacity` is 0 to 256.
void lay_over(std::span<const Color> top, int opacity, Color* bottom);

/// Composites a sprite over `image`, only inside `clip`. `opacity` is from 0 to 1.
void lay_over(const Sprite& sprite, double opacity, MutableImageView image,
              Rect clip = {0, 0, max_side, max_side});

/// Composites `top` over `bottom` where the two overlap. `bottom` keeps its area.
void lay_over(const Sprite& top, Sprite& bottom, double opacity = 1);

/// Returns `top` composited over `bottom`, in a sprite that is large enough to hold both.
Sprite stacked(Sprite bottom, Sprite top, double opacity = 1);

} // namespace seedreel
