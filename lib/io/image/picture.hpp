#pragma once

// This file reads still images. A damaged or oversized file is an InputError.

#include "core/base/error.hpp"
#include "core/image/color_space.hpp"
#include "core/image/image.hpp"
#include "core/system/file.hpp"
#include "io/encoder.hpp"

#include <variant>

namespace seedreel {

/// The limit on the sides of an image that is only compared, in pixels. It is higher than a frame's limit,
/// since such an image may be a screenshot of a whole page.
inline constexpr int max_compared_side = 65'535;

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out
/// A decoded still image. It has been turned upright, but its colours have not been converted.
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
    /// The rotation or mirroring that has been applied to the file's pixels to make them upright.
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

/// Whether a file that begins with the bytes `head` is a PNG or a JPEG. A PNG whose line ends Git converted,
/// and a Git LFS pointer, count too.
bool looks_like_picture(std::string_view head);
/// Whether a file that begins with the bytes `head` is in a format that `decode_image` reads.
bool looks_like_image(std::string_view head);

/// Reads a still image at the file's bit depth, with up to `max_compared_side` pixels on a side. The file's
/// first bytes choose the decoder. If they choose none and the name is a still image's, FFmpeg decodes it.
/// Errors name the path.
Picture read_image(const Path& path);
/// Decodes a PNG, JPEG, WebP, GIF, HEIC, AVIF or EXR file in memory. Its errors do not name the file.
Picture decode_image(std::string bytes, int longest_side = max_side);

/// Checks that a PNG, JPEG or EXR file is undamaged, and returns the metadata that seedreel stored in it.
/// `head` holds the bytes that the caller has already read from `file`. Errors call the file `name`.
FrameMetadata read_frame_metadata(InputFile& file, std::string head, const std::string& name);
FrameMetadata read_frame_metadata(const Path& path);

/// Throws an InputError if an image has a side over `longest_side`, or more than `max_pixels` in all. The
/// message calls the image `what`, such as "this PNG", and does not name the file.
void require_within_size_limits(std::int64_t width, std::int64_t height, std::string_view what,
                                int longest_side);

} // namespace seedreel
