#pragma once

#include "io/image/picture.hpp"

namespace seedreel {

inline bool looks_like_gif(std::string_view head) {
    return head.starts_with("GIF87a") || head.starts_with("GIF89a");
}

/// Decodes a GIF's first frame. As in a browser, the canvas is clear where that frame does not cover it.
/// Throws an InputError that does not name the file.
Picture decode_gif(std::string_view bytes, int longest_side);

inline bool looks_like_webp(std::string_view head) {
    return head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "WEBP";
}

/// Decodes a WebP image, or an animation's first frame, and applies its Exif orientation. Throws an
/// InputError that does not name the file.
Picture decode_webp(std::string_view bytes, int longest_side);

} // namespace seedreel
