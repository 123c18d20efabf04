#pragma once

#include "post/text/font.hpp"

#include <span>
#include <string_view>

namespace seedreel {

/// One shaped glyph of a paragraph. Its lengths are in ems.
struct Glyph {
    const Font* font = nullptr;
    unsigned id = 0;
    /// The index in the paragraph's text of the first character of this glyph's cluster. A letter and its
    /// accents are one cluster.
    std::size_t cluster = 0;
    /// The glyph's embedding level in Unicode's bidirectional algorithm. Odd levels run from right to left.
    int level = 0;
    double advance = 0;
    Vec2 offset;
    bool is_space = false;
    bool may_start_line = false;
    /// Whether tracking (letter spacing) is added after this glyph's cluster. It is not added to invisible
    /// characters, or in scripts whose letters join.
    bool takes_tracking = false;
    /// Whether the glyph is a soft hyphen, which shows only at the end of a line.
    bool is_soft_hyphen = false;
    /// `letter` and `word` are the indices of the letter and the word that this glyph belongs to, counted
    /// through the whole text in reading order.
    std::size_t letter = 0;
    std::size_t word = 0;
    /// The index in the whole text of the cluster's first character.
    std::size_t character = 0;
};

/// Chooses which ligatures shaping may use. Text with tracking uses only the required ones, since an optional
/// ligature such as "ffi" would tie spaced letters together.
enum class Ligatures : std::uint8_t { usual, only_required };

/// Text with no line ends, shaped by HarfBuzz.
struct Paragraph {
    /// Shapes `text` in `fonts`. Throws an InputError that names a character which none of the fonts has.
    Paragraph(std::u32string text, const Fonts& fonts, Ligatures ligatures);

    /// The paragraph's glyphs, in reading order.
    std::vector<Glyph> glyphs;
};

/// Reorders one line's glyphs from reading order to the order in which they appear from left to right.
std::vector<Glyph> in_visual_order(std::span<const Glyph> line);

} // namespace seedreel
