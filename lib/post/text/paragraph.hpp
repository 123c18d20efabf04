#pragma once

#include "post/text/font.hpp"

#include <span>
#include <string_view>

namespace seedreel {

/// Lengths are in ems.
struct Glyph {
    const Font* font = nullptr;
    unsigned id = 0;
    /// The index in its paragraph of its cluster's first character. A letter and its accents are one cluster.
    std::size_t cluster = 0;
    /// Its embedding level in Unicode's bidirectional algorithm. Odd levels run from right to left.
    int level = 0;
    double advance = 0;
    Vec2 offset;
    bool is_space = false;
    bool may_start_line = false;
    /// Whether tracking widens its cluster. It leaves alone what has no width, and letters that join.
    bool takes_tracking = false;
    /// A hyphen that shows only at the end of a line.
    bool is_soft_hyphen = false;
    /// As in Ink.
    std::size_t letter = 0;
    std::size_t word = 0;
};

/// Spaced letters must not be tied together by optional ligatures, such as "ffi".
enum class Ligatures : std::uint8_t { usual, only_required };

/// Text with no line ends, shaped by HarfBuzz.
struct Paragraph {
    /// Throws an InputError that names a character which none of the fonts has.
    Paragraph(std::u32string text, const Fonts& fonts, Ligatures ligatures);

    /// In the order of reading.
    std::vector<Glyph> glyphs;
};

/// One line's glyphs from left to right.
std::vector<Glyph> in_visual_order(std::span<const Glyph> line);

} // namespace seedreel
