#include "formats/artwork/image_file.hpp"

#include "formats/artwork/color_profile.hpp"
#include "formats/artwork/svg.hpp"
#include "formats/artwork/webp.hpp"
#include "formats/exr/exr.hpp"
#include "formats/png/png_reader.hpp"

namespace seedreel {
namespace {

Picture decode_raster(const std::string& bytes) {
    if (!bytes.empty() && (!looks_like_image(bytes) || looks_like_exr(bytes))) {
        throw InputError("this is not a PNG, JPEG, WebP, HEIC, AVIF, GIF or SVG file");
    }
    return decode_image(bytes);
}

} // namespace

ImageFile::ImageFile(std::string contents)
    : bytes(std::move(contents)), is_svg(looks_like_svg(bytes)), svg(is_svg ? read_svg(bytes) : SvgDrawing()),
      size(is_svg ? svg.size : to_vector(decode_raster(bytes).image.size())) {}

Image ImageFile::decode(ProfileUse use) const {
    Picture picture = decode_raster(bytes);
    if (use == ProfileUse::convert) {
        convert_to_srgb(picture);
    }
    return std::move(picture.image);
}

bool image_changed_since_1_1(const std::string& bytes, ProfileUse use) {
    // Of the formats that version 1.1 read, only a PNG can have tags that it ignored, or over 8 bits. A JPEG
    // or a WebP can still have a profile that it approximated.
    if (!looks_like_picture(bytes) && !looks_like_webp(bytes)) {
        return false;
    }
    Picture picture = decode_image(bytes);
    return (looks_like_png(bytes) && picture.orientation != Orientation()) ||
           (use == ProfileUse::convert && conversion_changed_since_1_1(std::move(picture)));
}

} // namespace seedreel
