#pragma once

#include "io/image/picture.hpp"

namespace seedreel {

/// Whether a file that begins with the bytes `head` is in HEIF, the container of both HEIC and AVIF.
bool looks_like_heif(std::string_view head);

/// Decodes a HEIC or AVIF file's primary image, cropped and rotated as the container says. Throws an
/// InputError, which does not name the file, if the image is damaged or has a side over `longest_side`.
/// Throws a MachineError if libheif or its codec is not installed.
Picture decode_heif(std::string_view bytes, int longest_side);

} // namespace seedreel
