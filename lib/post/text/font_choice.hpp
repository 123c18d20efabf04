#pragma once

#include "post/text/font.hpp"

#include <set>
#include <string_view>

namespace seedreel {

/// The font for each character: the first that can draw its whole cluster, or else the fallback font. A dash
/// that no font has is replaced in `text` by one that looks the same. Throws an InputError that names what
/// cannot be drawn.
std::vector<const Font*> choose_fonts(std::u32string& text, const Fonts& fonts);

/// The grapheme clusters that `choose_fonts` would refuse.
std::set<std::u32string> missing_clusters(std::u32string text, const Fonts& fonts);

/// Whether a grapheme cluster is meant to be drawn in colour.
bool is_color_emoji(std::u32string_view cluster);

// Searching the machine's fonts is only for advice in messages. No pixel may depend on it.

struct FontSearch {
    /// The installed font files that draw what the given fonts lack.
    Words files;
    /// If some character is in no installed font, the Debian package that is most likely to have it.
    std::string missing_package;
};

/// Asks fontconfig for fonts to add to `fonts`, so that all of a UTF-8 text can be drawn. Without
/// fontconfig, it finds none.
FontSearch find_installed_fonts(std::string_view text, Fonts fonts);

} // namespace seedreel
