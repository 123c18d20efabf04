#include "io/image/svg/embedded_images.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/image/image_file.hpp"
#include "io/image/png_reader.hpp"
#include "io/image/png_writer.hpp"
#include "io/image/svg.hpp"
#include "io/image/svg/css_syntax.hpp"
#include "io/image/svg/document.hpp"

#include <fmt/format.h>

namespace seedreel::svg {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Decodes base64, skipping white space, padding and any other character that is not a digit of it.
std::string from_base64(std::string_view text) {
    std::string bytes;
    std::size_t bits = 0;
    unsigned count = 0;
    for (const char digit : text) {
        if (const std::size_t value = base64_digits.find(digit); value != std::string_view::npos) {
            bits = bits << 6U | value;
            count += 6;
        }
        if (count >= 8) {
            count -= 8;
            bytes += static_cast<char>(bits >> count);
        }
    }
    return bytes;
}

std::string to_base64(std::string_view bytes) {
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        const std::uint64_t bits = big_endian(group) << (8 * (3 - group.size()));
        for (std::size_t i = 0; i < 4; ++i) {
            text += i <= group.size() ? base64_digits[(bits >> (18 - 6 * i)) % 64] : '=';
        }
    }
    return text;
}

EmbeddedImage converted_image(const std::string& bytes) {
    try {
        Picture picture = decode_image(bytes);
        const Image stored = picture.image;
        const bool is_upright = picture.orientation == Orientation();
        convert_to_srgb(picture);
        // librsvg reads only PNG and JPEG, and heeds neither their orientation nor their colour profiles.
        const bool is_usable = looks_like_picture(bytes) && is_upright &&
                               std::ranges::equal(stored.pixels(), picture.image.pixels());
        const std::string file = is_usable ? bytes : PngWriter(true).encode(picture.image);
        return {
            fmt::format("data:image/{};base64,{}", looks_like_png(file) ? "png" : "jpeg", to_base64(file)),
            to_vector(stored.size())};
    } catch (const InputError& error) {
        throw InputError(fmt::format("an <image> embedded in this SVG cannot be read: {}", error.what()));
    }
}

} // namespace

const EmbeddedImage& EmbeddedImages::read(std::string_view link) {
    link = trimmed(link);
    if (const auto known = images_.find(link); known != images_.end()) {
        return known->second;
    }
    const std::size_t comma = link.find(',');
    const std::string header = lowered(trimmed(link.substr(0, comma)));
    if (!header.starts_with("data:") || comma == std::string_view::npos) {
        refuse_link(link);
    }
    const std::string data = percent_decoded(link.substr(comma + 1));
    const std::string bytes = header.ends_with("base64") ? from_base64(data) : data;
    if (looks_like_svg(bytes)) {
        refuse_feature("another SVG embedded as an <image>");
    }
    return images_.emplace(link, converted_image(bytes)).first->second;
}

} // namespace seedreel::svg
