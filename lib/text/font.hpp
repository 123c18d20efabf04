#pragma once

#include "image/path.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct hb_buffer_t;
struct hb_font_t;

namespace seedreel {

using ShapingBuffer = std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)>;

/// A TrueType or OpenType font, unhinted. Lengths are in ems, with y down.
class Font {
public:
    /// Throws an InputError if the bytes are no whole font with outlines.
    explicit Font(std::string bytes);
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
    ~Font();

    /// Whether it has a glyph for the character that can be drawn; and whether it has any, be it only in
    /// colour.
    [[nodiscard]] bool has(char32_t character) const { return lists(character) && can_draw({&character, 1}); }
    [[nodiscard]] bool lists(char32_t character) const { return glyph_for(character) != 0; }
    /// Whether shaping these characters leaves no glyph missing. A font can make a letter of a base and an
    /// accent.
    [[nodiscard]] bool can_draw(std::u32string_view cluster) const;
    /// 0 if there is none.
    [[nodiscard]] unsigned glyph_for(char32_t character) const;
    [[nodiscard]] std::vector<Curve> outline(unsigned glyph) const;
    [[nodiscard]] double advance(unsigned glyph) const;
    [[nodiscard]] double cap_height() const;

    /// HarfBuzz's font, which counts in units of `unit()` ems.
    [[nodiscard]] hb_font_t* handle() const { return font_.get(); }
    [[nodiscard]] double unit() const { return unit_; }

private:
    std::string bytes_;
    std::unique_ptr<hb_font_t, void (*)(hb_font_t*)> font_;
    double unit_ = 0;
    bool has_color_ = false;
};

/// Each letter is set in the first of them that has it.
using Fonts = std::vector<std::shared_ptr<const Font>>;

} // namespace seedreel
