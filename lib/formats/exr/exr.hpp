#pragma once

// The passes of depth and of normals as OpenEXR files of 32-bit floats. Their metadata are string attributes.

#include "formats/picture.hpp"

namespace seedreel {

/// Each packet is a whole file, and is shown at its frame's position.
std::unique_ptr<Encoder> make_exr_encoder(EncoderSetup setup);

inline bool looks_like_exr(std::string_view head) { return head.starts_with("\x76\x2f\x31\x01"); }

/// Empty if seedreel did not write the file. Throws an InputError at `name` if it did, and the file is not
/// whole.
FrameMetadata read_exr_metadata(std::string_view bytes, const std::string& name);

struct ExrLayout {
    Size size;
    /// Whether it has one of the two lossy compressions DWAA and DWAB.
    bool is_dwa = false;
};

/// For anyone's EXR file. Throws an InputError, with no place, unless it has all its rows or tiles: FFmpeg
/// would leave the others black.
ExrLayout examine_exr(std::string_view bytes);

} // namespace seedreel
