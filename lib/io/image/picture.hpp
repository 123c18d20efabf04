#pragma once

// Reading still images. A damaged or oversized file is an InputError at its name.

#include "core/base/error.hpp"
#include "core/image/color_space.hpp"
#include "core/image/image.hpp"
#include "core/system/file.hpp"
#include "io/encoder.hpp"

#include <variant>

namespace seedreel {

/// An image that is only compared, such as a screenshot of a whole page, may be longer than a frame.
inline constexpr int max_compared_side = 65'535;

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out
/// A decoded image. It is upright, and its colours are as they were stored.
struct Picture {
    Image image;
    FrameMetadata metadata = {};
    /// The same pixels as `image`, for a file that holds more than 8-bit RGBA can. The alternatives are four
    /// 16-bit samples a pixel, with white at 65,535; four floats a pixel, with white at 1; and a `Color` for
    /// each pixel that holds CMYK in place of RGBA, with 255 for no ink.
    std::variant<std::monostate, std::vector<std::uint16_t>, std::vector<float>, std::vector<Color>>
        original = {};
    /// The file's ICC profile.
    std::string profile = {};
    /// The colour space that the file's tags give. If there is one, it takes precedence over the profile.
    std::optional<ColorSpace> color_space = {};
    /// The turn that has been applied to the stored pixels.
    Orientation orientation = {};

    /// Returns the contents of `original` if it holds samples of this type, and an empty span otherwise.
    template <class Sample> [[nodiscard]] std::span<const Sample> samples() const {
        const auto* all = std::get_if<std::vector<Sample>>(&original);
        return all != nullptr ? std::span<const Sample>(*all) : std::span<const Sample>();
    }
    /// Rotates or mirrors `image`, and `original` if it holds 16-bit samples. It does not turn floats or
    /// CMYK.
    void turn(Orientation by);
};
// NOLINTEND(readability-redundant-member-init)

/// Whether a file that starts so is a PNG or a JPEG, or was one until Git changed it.
bool looks_like_picture(std::string_view head);
/// Whether a file that starts so is in a format that `decode_image` reads.
bool looks_like_image(std::string_view head);

/// Reads a still image at its own depth, with up to `max_compared_side` pixels on a side. The file's first
/// bytes choose the decoder. If they choose none and the name is a still image's, FFmpeg decodes it.
Picture read_image(const Path& path);
/// Decodes a PNG, JPEG, WebP, GIF, HEIC, AVIF or EXR file in memory. Its errors have no place.
Picture decode_image(std::string bytes, int longest_side = max_side);

/// What a PNG, a JPEG or an EXR file says of itself, once it has been found whole. `head` is what the caller
/// has already taken from `file`.
FrameMetadata read_frame_metadata(InputFile& file, std::string head, const std::string& name);
FrameMetadata read_frame_metadata(const Path& path);

/// Throws an InputError with no place for an image past `longest_side` or `max_pixels`. `what` is "this PNG"
/// or the like.
void require_within_size_limits(std::int64_t width, std::int64_t height, std::string_view what,
                                int longest_side);

} // namespace seedreel
