#pragma once

#include "image/sprite.hpp"

#include <string_view>

namespace seedreel {

bool looks_like_svg(std::string_view bytes);

/// Its own size in pixels. Throws an InputError, with no place, if it is damaged or past a limit, has text,
/// or names another file.
Vec2 examine_svg(std::string_view bytes);

/// The part in `clip` of a file that has passed that, stretched over `bounds`.
Sprite render_svg(std::string_view bytes, Bounds bounds, Rect clip);

} // namespace seedreel
