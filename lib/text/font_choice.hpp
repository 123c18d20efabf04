#pragma once

#include "text/font.hpp"

#include <string_view>

namespace seedreel {

/// The font for each character: the first that can draw its whole cluster. A dash that no font has is
/// replaced in `text` by one that looks the same. Throws an InputError that names what cannot be drawn.
std::vector<const Font*> choose_fonts(std::u32string& text, const Fonts& fonts);

} // namespace seedreel
