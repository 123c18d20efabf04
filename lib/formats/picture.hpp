#pragma once

// Reading still pictures. A damaged or oversized file is an InputError at its name.

#include "base/error.hpp"
#include "formats/encoder.hpp"
#include "system/file.hpp"

namespace seedreel {

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out
struct Picture {
    Image image;
    FrameMetadata metadata = {};
    /// For a file with over 8 bits a channel, one of these has the same pixels in full, with four values for
    /// each. White is 65,535 in the first, and 1 in the second.
    std::vector<std::uint16_t> deep = {};
    std::vector<float> floats = {};
    /// Its ICC profile, which has not been applied.
    std::string profile = {};
    /// For a file in CMYK, those four in place of RGBA, with 255 for no ink.
    Image inks = {};
};
// NOLINTEND(readability-redundant-member-init)

/// Whether a file that starts so is a PNG or a JPEG, or was one until Git changed it.
bool looks_like_picture(std::string_view head);

/// A PNG or a JPEG, whatever its name. `head` is what the caller has already taken from `file`.
Picture read_picture(InputFile& file, std::string head, const std::string& name);
Picture read_picture(const Path& path);
Picture decode_picture(std::string bytes, const std::string& name);

/// What a PNG, a JPEG or an EXR file says of itself, once it has been found whole.
FrameMetadata read_frame_metadata(InputFile& file, std::string head, const std::string& name);
FrameMetadata read_frame_metadata(const Path& path);

/// Throws the InputError for a frame past `max_side` or `max_pixels`. `what` is "this PNG" or the like.
void require_within_size_limits(std::int64_t width, std::int64_t height, std::string_view what,
                                const std::string& name);

} // namespace seedreel
