// From the samples on a canvas to the pixels of a frame. The canvas holds `tile`, a part of the frame,
// and `area` is a part of that tile with an even top left corner.
#pragma once

#include "gl/raster/canvas.hpp"

namespace seedreel::gl {

/// Reads the area into an image of any pixels of four bytes, which is `stride` of them wide and has the
/// area's corner at `corner`. Where a pixel has four samples, it is their mean.
void resolve(const Canvas& canvas, Rect tile, Rect area, void* corner, int stride);

} // namespace seedreel::gl
