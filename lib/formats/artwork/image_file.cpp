#include "formats/artwork/image_file.hpp"

#include "formats/artwork/color_profile.hpp"
#include "formats/artwork/svg.hpp"
#include "formats/artwork/webp.hpp"

namespace seedreel {
namespace {

Picture decode_any(const std::string& bytes) {
    if (!bytes.empty() && !looks_like_webp(bytes) && !looks_like_picture(bytes)) {
        throw InputError("this is not a PNG, JPEG, WebP or SVG file");
    }
    return looks_like_webp(bytes) ? decode_webp(bytes) : decode_picture(bytes, "");
}

} // namespace

ImageFile::ImageFile(std::string contents)
    : bytes(std::move(contents)), is_svg(looks_like_svg(bytes)),
      size(is_svg ? examine_svg(bytes) : to_vector(decode_any(bytes).image.size())) {}

Image ImageFile::decode(ProfileUse use) const {
    Picture picture = decode_any(bytes);
    if (use == ProfileUse::convert) {
        convert_to_srgb(picture);
    }
    return std::move(picture.image);
}

} // namespace seedreel
