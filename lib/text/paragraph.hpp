#pragma once

#include "text/font.hpp"

#include <span>
#include <string_view>

namespace seedreel {

/// Lengths are in ems.
struct Glyph {
    const Font* font = nullptr;
    unsigned id = 0;
    /// The index in its paragraph of the first character that it stands for.
    std::size_t cluster = 0;
    /// Its embedding level in Unicode's bidirectional algorithm. Odd levels run from right to left.
    int level = 0;
    double advance = 0;
    Vec2 offset;
    bool is_space = false;
    bool may_start_line = false;
};

/// Text with no line ends, shaped by HarfBuzz.
struct Paragraph {
    /// Throws an InputError that names a character which none of the fonts has.
    Paragraph(std::u32string_view text, const Fonts& fonts);

    /// In the order of reading.
    std::vector<Glyph> glyphs;
};

/// One line's glyphs from left to right.
std::vector<Glyph> in_visual_order(std::span<const Glyph> line);

} // namespace seedreel
