#pragma once

#include <string>
#include <string_view>

namespace seedreel {

/// A ProRes 4444 frame, made valid. FFmpeg 5.1 calls its frames version 0, which has neither 4:4:4 nor alpha,
/// and leaves out the last code of a slice's alpha where the last pixel differs from the one before. Apple's
/// decoders show that as flicker. A frame that is valid already, or that cannot be read, comes back
/// unchanged.
std::string mended_prores_frame(std::string_view frame);

} // namespace seedreel
