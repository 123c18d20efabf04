#pragma once

#include "io/image/picture.hpp"

namespace seedreel {

/// Whether a file that starts so is in HEIF, the container of both HEIC and AVIF.
bool looks_like_heif(std::string_view head);

/// Decodes the file's primary image, cropped and turned as the container says. Throws an InputError with no
/// place, or a MachineError if libheif or its codec is not installed.
Picture decode_heif(std::string_view bytes, int longest_side);

} // namespace seedreel
