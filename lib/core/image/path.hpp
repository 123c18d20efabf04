#pragma once

#include "core/image/image.hpp"

#include <array>
#include <vector>

namespace seedreel {

/// A cubic Bézier curve: its start, two control points and its end. A line has them all in a row.
using Curve = std::array<Vec2, 4>;

/// Returns the fraction of each pixel of `clip` that lies inside closed loops of curves, such as a line of
/// glyphs. The coverage is the exact area, so an outline can move by any fraction of a pixel. The result is
/// cropped to the curves' bounding box.
ImageOf<float> fill_path(std::span<const Curve> curves, Rect clip);

/// Returns the fraction of each pixel of `clip` lies within `reach` pixels of any of the curves, on either
/// side.
ImageOf<float> stroke_path(std::span<const Curve> curves, double reach, Rect clip);

/// Appends the closed outline of a rectangle with rounded corners to `curves`.
void add_rounded_rectangle(Bounds box, double radius, std::vector<Curve>& curves);

} // namespace seedreel
