#pragma once

#include "draw/draw_list.hpp"

namespace seedreel::gl {

/// Copies `area` from `picture`, mixed with the list's background as its fade mask says.
void copy_faded(const DrawList& list, Rect area, ImageView picture, MutableImageView result);

} // namespace seedreel::gl
