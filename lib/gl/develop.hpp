#pragma once

// From samples on a canvas to a frame's pixels.

#include "draw/draw_list.hpp"
#include "gl/canvas.hpp"

namespace seedreel::gl {

/// Writes the pixels of `area`, a part of the frame inside `tile`, which the canvas holds. Its corner is
/// even.
void resolve(const Canvas& canvas, Rect tile, Rect area, Image& image);

void fill(Rect area, Color color, Image& image);

/// Copies `area` from `picture`, mixed with the list's background as its veil says. With any cover, they may
/// be one image.
void apply_veil(const DrawList& list, const Image& picture, Rect area, Image& image);

/// Premultiplied alpha to straight.
void unpremultiply(Rect area, Image& image);

} // namespace seedreel::gl
