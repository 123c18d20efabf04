#pragma once

// OpenEXR files. seedreel writes its depth and normal passes as 32-bit floats, with their metadata in string
// attributes, and it reads anyone's files. The readers throw an InputError with no place.

#include "io/image/openexr.hpp"
#include "io/image/picture.hpp"

namespace seedreel {

/// Each packet is a whole file, and is shown at its frame's position.
std::unique_ptr<Encoder> make_exr_encoder(EncoderSetup setup);

inline bool looks_like_exr(std::string_view head) { return head.starts_with("\x76\x2f\x31\x01"); }

/// The metadata is empty if seedreel did not write the file. If it did, the file must be unchanged.
FrameMetadata read_exr_metadata(std::string_view bytes);

/// Reads the header, and refuses a file that has no main image.
ExrLayout examine_exr(std::string_view bytes);

/// The main image as it is stored, with 3 or 4 floats for each pixel of the display window. Pixels outside
/// the data window are 0. The caller checks the sizes that `examine_exr` gives first.
std::vector<float> read_exr_pixels(std::string_view bytes, std::size_t channels);

Picture decode_exr(std::string_view bytes, int longest_side);

} // namespace seedreel
