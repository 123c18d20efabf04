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
/// A glyph, or one colour of it, as it is to be painted.
struct Ink {
    /// Closed loops. Without a colour, they take the text's.
    std::vector<Curve> curves;
    std::optional<Color> color = std::nullopt;
    /// For a bitmap glyph, a PNG file and where it lies.
    std::string png = {};
    Bounds png_bounds = {};
    /// Whether it is one of a stack, whose order matters.
    bool is_layer = false;
    /// Which of its text's letters and words it is part of, in the order of reading.
    std::size_t letter = 0;
    std::size_t word = 0;

    /// Gives each point the place `move(point)`, which must keep upright what is upright.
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
    /// Throws an InputError if the bytes are no whole font with outlines or colour bitmaps.
    explicit Font(std::string bytes)
        : Font(std::make_shared<const std::string>(std::move(bytes)), 0, std::nullopt) {}
    /// Another face of the same file, and for a variable font another weight.
    Font(const Font& file, unsigned face, std::optional<int> weight) : Font(file.bytes_, face, weight) {}
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
    ~Font();

    /// For each face of its file, all the names that it goes by, with its full name first.
    [[nodiscard]] std::vector<Words> face_names() const;
    [[nodiscard]] bool has_weights() const;
    [[nodiscard]] bool has_color() const { return has_color_; }
    [[nodiscard]] bool has_outlines() const { return has_outlines_; }

    /// Whether it has a glyph for the character that can be drawn; and whether it has any at all.
    [[nodiscard]] bool has(char32_t character) const { return lists(character) && can_draw({&character, 1}); }
    [[nodiscard]] bool lists(char32_t character) const { return glyph_for(character) != 0; }
    /// Whether shaping these characters leaves no glyph missing. A font can make a letter of a base and an
    /// accent.
    [[nodiscard]] bool can_draw(std::u32string_view cluster) const;
    /// 0 if there is none.
    [[nodiscard]] unsigned glyph_for(char32_t character) const;
    /// From the bottom up. It is empty for a blank, and for a form of colour that cannot be drawn.
    [[nodiscard]] std::vector<Ink> inks(unsigned glyph) const;
    [[nodiscard]] double advance(unsigned glyph) const;
    [[nodiscard]] double cap_height() const;

    /// HarfBuzz's font, which counts in units of `unit()` ems.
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

/// Each letter is set in the first of them that has it.
using Fonts = std::vector<std::shared_ptr<const Font>>;

enum class Weight : std::uint8_t { light, regular, semibold, bold, extrabold };

/// Open Sans 1.10, from the folder SEEDREEL_FONT_DIR or else Debian's. Throws a MachineError if the file is
/// missing, or is another version, which would give other pixels.
std::shared_ptr<const Font> default_font(Weight weight);

/// DejaVu Sans 2.37, which draws what a text's own fonts lack. It is found and checked in the same way.
const Font& fallback_font();

} // namespace seedreel
