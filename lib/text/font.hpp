#pragma once

#include "image/path.hpp"

#include <memory>
#include <string>
#include <vector>

struct hb_font_t;

namespace seedreel {

/// A TrueType or OpenType font, unhinted. Lengths are in ems, with y down.
class Font {
public:
    /// Throws an InputError if the bytes are no whole font with outlines.
    explicit Font(std::string bytes);
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
    ~Font();

    [[nodiscard]] bool has(char32_t character) const;
    [[nodiscard]] std::vector<Curve> outline(unsigned glyph) const;
    [[nodiscard]] double cap_height() const;

    /// HarfBuzz's font, which counts in units of `unit()` ems.
    [[nodiscard]] hb_font_t* handle() const { return font_.get(); }
    [[nodiscard]] double unit() const { return unit_; }

private:
    std::string bytes_;
    std::unique_ptr<hb_font_t, void (*)(hb_font_t*)> font_;
    double unit_ = 0;
};

/// Each character is set in the first of them that has it.
using Fonts = std::vector<std::shared_ptr<const Font>>;

} // namespace seedreel
