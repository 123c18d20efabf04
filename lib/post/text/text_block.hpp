#pragma once

#include "post/text/paragraph.hpp"

#include <string_view>

namespace seedreel {

struct TextStyle {
    /// Pixels in an em, before any shrinking.
    double size = 1;
    /// The most pixels that the text may take, across and down.
    Vec2 box{1e9, 1e9};
    bool wraps = true;
    /// Where a short line lies: 0 on the left, and 1 on the right.
    double align = 0;
    /// These two are in ems.
    double line_height = 1.2;
    double tracking = 0;
};

/// Lines of text, in pixels from their top left corner.
struct TextLayout {
    std::vector<Ink> inks;
    /// Capital letters lie in the middle of this, with the same margin above and below.
    Vec2 size;

    /// Magnifies the inks, and then moves them.
    void place(Vec2 corner, double scale = 1);
    /// The outlines of them all, for a text in one colour.
    [[nodiscard]] std::vector<Curve> curves() const;
};

/// Even digits each take the room of a zero, so that a number can change and nothing moves.
enum class Digits : std::uint8_t { natural, even };

/// Shaped text, which can be laid out at any size.
class TextBlock {
public:
    /// `text` is UTF-8. Throws an InputError that names a character which none of the fonts has.
    TextBlock(std::string_view text, Fonts fonts, Digits digits = Digits::natural);

    /// Wraps the text into lines of even length, and shrinks it until they fit the box. No word is split.
    [[nodiscard]] TextLayout lay_out(const TextStyle& style) const;

    [[nodiscard]] const Fonts& fonts() const { return fonts_; }

private:
    Fonts fonts_;
    /// The text is shaped twice, since keyframes may change its tracking.
    std::vector<Paragraph> paragraphs_;
    std::vector<Paragraph> tracked_paragraphs_;
};

} // namespace seedreel
