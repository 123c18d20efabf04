#pragma once

// Reading still pictures. A damaged or oversized file is an InputError at its name.

#include "base/error.hpp"
#include "formats/encoder.hpp"
#include "system/file.hpp"

namespace seedreel {

struct Picture {
    Image image;
    /// For a file with 16 bits a channel, the same pixels in full: four values for each.
    std::vector<std::uint16_t> deep;
    FrameMetadata metadata;
};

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
