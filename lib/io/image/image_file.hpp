#pragma once

#include "core/base/math.hpp"
#include "core/image/image.hpp"
#include "io/image/picture.hpp"
#include "io/image/svg.hpp"

#include <string>

namespace seedreel {

/// Converts `picture.image` to sRGB from its colour space, or else from its ICC profile with the relative
/// colorimetric intent. The image is unchanged if it is already in sRGB or, as in a browser, if its profile
/// cannot be used.
void convert_to_srgb(Picture& picture);

/// Whether version 1.1 converted the picture to other pixels than `convert_to_srgb` does. That version
/// ignored colour tags, and let Little CMS approximate every profile.
bool conversion_changed_since_1_1(Picture picture);

enum class ProfileUse : std::uint8_t { convert, ignore };

/// A PNG, JPEG, WebP, HEIC, AVIF, GIF or SVG file that is known to be whole. It is decoded only where it is
/// drawn, since a table may name thousands.
struct ImageFile {
    /// Checks the bytes of an image file, and keeps them. Throws an InputError, which does not name the file,
    /// if the image is damaged or past a limit.
    explicit ImageFile(std::string contents);

    /// Decodes a raster image upright, and converts it to sRGB unless `use` says to ignore its profile. An
    /// SVG file must be drawn by `render_svg` instead.
    [[nodiscard]] Image decode(ProfileUse use) const;

    std::string bytes;
    bool is_svg;
    /// The drawing, if the file is an SVG. It is empty for a raster image.
    SvgDrawing svg;
    /// The image's size in pixels, which may be fractional for an SVG file.
    Vec2 size;
};

/// Whether version 1.1 decoded a raster image to other pixels: it ignored a PNG's orientation and colour
/// tags, and approximated some ICC profiles. `ImageFile` must have accepted the bytes. This is false for an
/// SVG file.
bool image_changed_since_1_1(const std::string& bytes, ProfileUse use);

} // namespace seedreel
