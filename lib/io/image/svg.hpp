#pragma once

#include "core/image/sprite.hpp"

#include <string>
#include <string_view>

namespace seedreel {

bool looks_like_svg(std::string_view bytes);

/// An SVG file that has been checked, and rewritten in the features that librsvg draws as a browser does.
struct SvgDrawing {
    std::string markup;
    /// The SVG's intrinsic size, in pixels.
    Vec2 size;
};

/// Checks an SVG file, and rewrites it for librsvg. Throws an InputError, which does not name the file, if
/// the SVG is damaged or past a limit, links to another file, or shows text or any other feature that cannot
/// be drawn as a browser draws it.
SvgDrawing read_svg(std::string_view bytes);

/// Draws an SVG stretched over `bounds`, and returns the pixels that lie within `clip`.
Sprite render_svg(const SvgDrawing& drawing, Bounds bounds, Rect clip);

/// Whether version 1.1.0, which gave librsvg the file as it is, drew this SVG differently.
/// `uses_intrinsic_size` says that the layer has no width, height or box, so that the SVG's size counts as
/// well as its shape. `read_svg` must have accepted the bytes. Like `read_svg`, this forks a process.
bool svg_changed_since_1_1(std::string_view bytes, bool uses_intrinsic_size = true);

} // namespace seedreel
