#include "formats/png/png_tags.hpp"

#include "base/text.hpp"
#include "formats/jpeg/jpeg_reader.hpp"

#include <zlib.h>

namespace seedreel {

bool PngTags::is_tag(std::string_view chunk_type) {
    return std::ranges::count(std::array{"cICP", "sRGB", "gAMA", "cHRM", "eXIf"}, chunk_type) > 0;
}

void PngTags::add(std::string_view chunk) {
    if (chunk.size() < 12) {
        return;
    }
    const std::string_view type_and_data = chunk.substr(4, chunk.size() - 8);
    if (crc32_z(0, reinterpret_cast<const Bytef*>(type_and_data.data()), type_and_data.size()) ==
        big_endian(chunk.substr(chunk.size() - 4))) {
        data_by_type_.emplace(type_and_data.substr(0, 4), type_and_data.substr(4));
    }
}

std::optional<std::string_view> PngTags::find(const char* type, std::size_t length) const {
    const auto found = data_by_type_.find(type);
    return found != data_by_type_.end() && found->second.size() == length
               ? std::optional<std::string_view>(found->second)
               : std::nullopt;
}

/// cICP holds H.273's codes for the primaries, the transfer function and the matrix, and a flag for full
/// range.
std::optional<ColorSpace> PngTags::coded_color_space() const {
    const auto codes = find("cICP", 4);
    const auto code = [&codes](std::size_t index) { return static_cast<std::uint8_t>((*codes)[index]); };
    constexpr int unspecified = 2;
    if (!codes || code(2) != 0 || (code(0) == unspecified && code(1) == unspecified)) {
        return std::nullopt;
    }
    auto space = ColorSpace::from_codes(code(0), code(1));
    if (space) {
        space->has_full_range = code(3) != 0;
    }
    return space;
}

/// cHRM and gAMA hold their numbers in units of 1/100,000.
ColorSpace PngTags::calibrated_color_space() const {
    const auto number = [](std::string_view data, std::size_t index) {
        return static_cast<double>(big_endian(data.substr(4 * index, 4))) / 100'000;
    };
    ColorSpace space;
    if (const auto points = find("cHRM", 32)) {
        const auto point = [&](std::size_t index) {
            return Vec2{number(*points, index), number(*points, index + 1)};
        };
        space.primaries = {point(2), point(4), point(6), point(0)};
    }
    if (const auto data = find("gAMA", 4)) {
        const double gamma = number(*data, 0);
        // Many programs write a gamma of about 1/2.2 to mean sRGB, and browsers show such files unchanged.
        const bool means_srgb = std::abs(gamma * 2.2 - 1) < 0.02 && !srgb_matrix(space.primaries);
        if (!means_srgb && gamma >= 0.01 && gamma <= 100) {
            space.transfer = ColorSpace::Transfer::gamma;
            space.exponent = 1 / gamma;
        }
    }
    return space;
}

void PngTags::apply(Picture& picture) const {
    // The PNG specification gives this order of precedence: cICP, iCCP, sRGB, and then cHRM with gAMA.
    picture.color_space = coded_color_space();
    if (!picture.color_space && picture.profile.empty() && !find("sRGB", 1)) {
        picture.color_space = calibrated_color_space();
    }
    if (const auto exif = data_by_type_.find("eXIf"); exif != data_by_type_.end()) {
        picture.turn(exif_orientation(exif->second));
    }
}

} // namespace seedreel
