#pragma once

#include "core/base/text.hpp"
#include "core/image/path.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct hb_buffer_t;
struct hb_font_t;

namespace seedreel {

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out
/// One shape to paint: a glyph, one colour layer of a glyph, or a bar of a spectrum.
struct Ink {
    /// The shape's outline, as closed loops. If the ink has no `color`, they are filled with the text's
    /// colour.
    std::vector<Curve> curves;
    std::optional<Color> color = std::nullopt;
    /// The bytes of a bitmap glyph's PNG file, which is stretched over `png_bounds`. The string is empty for
    /// other inks.
    std::string png = {};
    Bounds png_bounds = {};
    /// Whether this ink is one layer of a colour glyph, whose layers must be painted in order.
    bool is_layer = false;
    /// `letter` and `word` are the indices of the letter and the word that this ink belongs to, counted
    /// through the text in reading order.
    std::size_t letter = 0;
    std::size_t word = 0;
    /// The index in the text of the first character that this ink shows.
    std::size_t character = 0;
    bool is_highlighted = false;

    /// Replaces each point of the ink with `move(point)`. `move` may scale and translate, but must not
    /// rotate.
    template <class Move> void transform(const Move& move) {
        for (Curve& curve : curves) {
            std::ranges::transform(curve, curve.begin(), move);
        }
        png_bounds = {move(png_bounds.corner),
                      move(png_bounds.corner + png_bounds.size) - move(png_bounds.corner)};
    }
};
// NOLINTEND(readability-redundant-member-init)

using ShapingBuffer = std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)>;

/// A TrueType or OpenType font, unhinted. Lengths are in ems, with y down.
class Font {
public:
    /// Opens the first face of a font file. Throws an InputError unless the bytes are a complete font with
    /// outlines or colour bitmaps.
    explicit Font(std::string bytes)
        : Font(std::make_shared<const std::string>(std::move(bytes)), 0, std::nullopt) {}
    /// Opens face number `face` of the same font file as `file`. `weight` sets the weight of a variable font.
    Font(const Font& file, unsigned face, std::optional<int> weight) : Font(file.bytes_, face, weight) {}
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
    ~Font();

    /// Returns a list of names for each face in the font's file. The face's full name comes first in each
    /// list.
    [[nodiscard]] std::vector<Words> face_names() const;
    [[nodiscard]] bool has_weights() const;
    [[nodiscard]] bool has_color() const { return has_color_; }
    [[nodiscard]] bool has_outlines() const { return has_outlines_; }

    /// Returns whether the font has a glyph for the character, in a form that can be drawn.
    [[nodiscard]] bool has(char32_t character) const { return lists(character) && can_draw({&character, 1}); }
    /// Returns whether the font has any glyph for the character, even one that cannot be drawn.
    [[nodiscard]] bool lists(char32_t character) const { return glyph_for(character) != 0; }
    /// Returns whether the font can draw a grapheme cluster with no glyph missing. The cluster is shaped if
    /// necessary, since a font can compose a letter from a base and an accent.
    [[nodiscard]] bool can_draw(std::u32string_view cluster) const;
    /// Returns the id of the font's glyph for a character, or 0 if it has none.
    [[nodiscard]] unsigned glyph_for(char32_t character) const;
    /// Returns the shapes that make up a glyph, from the bottom layer up. The list is empty for a blank
    /// glyph, and for a colour glyph in a format that cannot be drawn.
    [[nodiscard]] std::vector<Ink> inks(unsigned glyph) const;
    [[nodiscard]] double advance(unsigned glyph) const;
    [[nodiscard]] double cap_height() const;

    /// Returns the HarfBuzz font. Multiply its lengths by `unit()` to get ems.
    [[nodiscard]] hb_font_t* handle() const { return font_.get(); }
    [[nodiscard]] double unit() const { return unit_; }

private:
    Font(std::shared_ptr<const std::string> bytes, unsigned index, std::optional<int> weight);
    [[nodiscard]] std::vector<Curve> outline(unsigned glyph) const;

    std::shared_ptr<const std::string> bytes_;
    std::unique_ptr<hb_font_t, void (*)(hb_font_t*)> font_;
    double unit_ = 0;
    bool has_color_ = false;
    bool has_outlines_ = false;
};

/// A list of fonts in order of preference. Each letter is drawn in the first font that has it.
using Fonts = std::vector<std::shared_ptr<const Font>>;

enum class Weight : std::uint8_t { light, regular, semibold, bold, extrabold };

/// Returns the default font, Open Sans 1.10, from the folder in SEEDREEL_FONT_DIR or else from Debian's font
/// folder. Throws a MachineError if the file is missing or is another version, which would give other pixels.
std::shared_ptr<const Font> default_font(Weight weight);

/// Returns DejaVu Sans 2.37, which draws the characters that a text's fonts lack. It is read from the folder
/// in SEEDREEL_FONT_DIR or else from Debian's font folder. Throws a MachineError if the file is missing or is
/// another version.
const Font& fallback_font();

} // namespace seedreel
