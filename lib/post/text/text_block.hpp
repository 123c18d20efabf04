#pragma once

#include "post/text/paragraph.hpp"

#include <string_view>

namespace seedreel {

struct TextStyle {
    /// The font size in pixels per em, before any shrinking to fit the box.
    double size = 1;
    /// The greatest width and height that the text may have, in pixels.
    Vec2 box{1e9, 1e9};
    bool wraps = true;
    /// The horizontal alignment of lines: 0 is left, 0.5 is centred, and 1 is right.
    double align = 0;
    /// The distance from one baseline to the next, in ems.
    double line_height = 1.2;
    /// The extra space between letters, in ems.
    double tracking = 0;
};

/// A text that has been laid out in lines. Coordinates are in pixels from the text's top left corner.
struct TextLayout {
    std::vector<Ink> inks;
    /// The text's width and height in pixels. The margin above the first line's capitals equals the margin
    /// below the last baseline.
    Vec2 size;

    /// Scales the inks by `scale`, and then moves the text's top left corner to `corner`.
    void place(Vec2 corner, double scale = 1);
    /// Returns the outlines of all the inks as one path, for painting the text in one colour.
    [[nodiscard]] std::vector<Curve> curves() const;
};

/// Chooses how digits are spaced. With `even`, each digit is as wide as a zero, so that a number can change
/// without moving the text around it.
enum class Digits : std::uint8_t { natural, even };

/// Shaped text, which can be laid out at any size.
class TextBlock {
public:
    /// Shapes the UTF-8 `text` in `fonts`. Throws an InputError that names a character which none of the
    /// fonts has.
    TextBlock(std::string_view text, Fonts fonts, Digits digits = Digits::natural);

    /// Wraps the text into lines of even length, and shrinks it until they fit the box. No word is split.
    [[nodiscard]] TextLayout lay_out(const TextStyle& style) const;

    [[nodiscard]] const Fonts& fonts() const { return fonts_; }

private:
    Fonts fonts_;
    /// The text is shaped twice, since keyframes may change its tracking. `paragraphs_` has the usual
    /// ligatures, and `tracked_paragraphs_` has only the required ones.
    std::vector<Paragraph> paragraphs_;
    std::vector<Paragraph> tracked_paragraphs_;
};

} // namespace seedreel
