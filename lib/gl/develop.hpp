#pragma once

// From samples on a canvas to a frame's pixels.

#include "draw/draw_list.hpp"
#include "gl/canvas.hpp"
#include "gl/print.hpp"

namespace seedreel::gl {

/// Writes the pixels of `area`, a part of the frame inside `tile`, which the canvas holds. Its corner is
/// even.
void resolve(const Canvas& canvas, Rect tile, Rect area, const Print& print);

void fill(Rect area, Color color, const Print& print);

/// Copies `area` from `picture`, mixed with the list's background as its veil says.
void apply_veil(const DrawList& list, const Image& picture, Rect area, const Print& print);

/// Premultiplied alpha to straight.
void unpremultiply(Rect area, Image& image);

} // namespace seedreel::gl
