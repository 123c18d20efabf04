// Between the samples on a canvas and the pixels of a frame. The canvas holds `tile`, a part of the frame,
// and `area` is a part of that tile with an even top left corner.
#pragma once

#include "gl/raster/canvas.hpp"

namespace seedreel::gl {

/// Reads the area's pixels. Where a pixel has four samples, it is their mean.
void resolve(const Canvas& canvas, Rect tile, Rect area, MutableImageView image);

/// The reverse, for a canvas with one sample to a pixel.
void upload(ImageView image, Rect area, const Canvas& canvas, Rect tile);

} // namespace seedreel::gl
