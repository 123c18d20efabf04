#pragma once

// This file reads and writes OpenEXR. seedreel writes its depth and normal passes as 32-bit floats, with
// their metadata in string attributes, and it reads any program's files. The readers throw an InputError that
// does not name the file.

#include "io/image/openexr.hpp"
#include "io/image/picture.hpp"

namespace seedreel {

/// Returns an encoder for the depth or normal pass. Each packet is a whole EXR file, and its time is the
/// frame's position.
std::unique_ptr<Encoder> make_exr_encoder(EncoderSetup setup);

inline bool looks_like_exr(std::string_view head) { return head.starts_with("\x76\x2f\x31\x01"); }

/// Returns the metadata in an EXR file, which is empty if seedreel did not write the file. Throws an
/// InputError if seedreel wrote the file and it no longer matches its checksum.
FrameMetadata read_exr_metadata(std::string_view bytes);

/// Returns the layout that an EXR file's header gives. Throws an InputError if the file has no main image.
ExrLayout examine_exr(std::string_view bytes);

/// Returns an EXR file's main image with its stored values, as `channels` (3 or 4) floats for each pixel of
/// the display window. Pixels outside the data window are 0. The caller must first check that the sizes from
/// `examine_exr` are within its limits.
std::vector<float> read_exr_pixels(std::string_view bytes, std::size_t channels);

Picture decode_exr(std::string_view bytes, int longest_side);

} // namespace seedreel
