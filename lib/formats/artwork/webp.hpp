#pragma once

#include "formats/picture.hpp"

namespace seedreel {

inline bool looks_like_webp(std::string_view head) {
    return head.size() >= 12 && head.starts_with("RIFF") && head.substr(8, 4) == "WEBP";
}

/// Upright; and of an animation, its first frame. Throws an InputError with no place.
Picture decode_webp(std::string_view bytes, int longest_side);

} // namespace seedreel
