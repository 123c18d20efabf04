#pragma once

#include "post/text/font.hpp"

#include <set>
#include <string_view>

namespace seedreel {

/// Returns the font for each character of `text`: the first font that can draw the character's whole grapheme
/// cluster, or else the fallback font. A dash that no font has is replaced in `text` by one that looks the
/// same. Throws an InputError that names what cannot be drawn.
std::vector<const Font*> choose_fonts(std::u32string& text, const Fonts& fonts);

/// Returns the grapheme clusters of `text` that neither `fonts` nor the fallback font can draw.
std::set<std::u32string> missing_clusters(std::u32string text, const Fonts& fonts);

/// Returns whether a grapheme cluster is an emoji that is meant to be drawn in colour.
bool is_color_emoji(std::u32string_view cluster);

// The machine's installed fonts are searched only to give advice in messages. No pixel may depend on the
// search.

struct FontSearch {
    /// The installed font files that draw what the given fonts lack.
    Words files;
    /// The Debian package that is most likely to have a character that no installed font has. The string is
    /// empty if no character is missing.
    std::string missing_package;
};

/// Asks fontconfig for installed fonts to add to `fonts`, so that all of a UTF-8 text can be drawn. If
/// fontconfig is not installed, no fonts are found.
FontSearch find_installed_fonts(std::string_view text, Fonts fonts);

} // namespace seedreel
