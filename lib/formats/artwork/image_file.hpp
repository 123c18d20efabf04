#pragma once

#include "base/math.hpp"
#include "image/image.hpp"

#include <string>

namespace seedreel {

enum class ProfileUse : std::uint8_t { convert, ignore };

/// A PNG, JPEG, WebP or SVG file that is known to be whole. It is decoded only where it is drawn, since a
/// table may name thousands.
struct ImageFile {
    /// Throws an InputError, with no place, for a file that is damaged or past a limit.
    explicit ImageFile(std::string contents);

    /// Upright and in sRGB. An SVG file is drawn by `render_svg` instead.
    [[nodiscard]] Image decode(ProfileUse use) const;

    std::string bytes;
    bool is_svg;
    /// In pixels, which for an SVG file need not be whole.
    Vec2 size;
};

} // namespace seedreel
