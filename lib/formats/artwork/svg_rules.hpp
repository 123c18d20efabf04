#pragma once

#include <string_view>

namespace seedreel {

/// Throws an InputError unless the bytes are an SVG file within the limits, whose picture depends on nothing
/// outside it: no font, no other file and no address.
void require_self_contained_svg(std::string_view bytes);

} // namespace seedreel
