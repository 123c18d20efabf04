#pragma once

// All that exists only so that the first release's videos and segments can still be resumed.

#include "system/file.hpp"

namespace seedreel::release_1 {

/// It stored this CRF even for ProRes, GIF and HAP, and `--resume` compares it.
inline constexpr int crf_of_codecs_without_one = 26;

/// It wrote no checksum, so its videos are decoded instead. Gives the number of frames before the first sign
/// of damage. Throws InputError.
std::int64_t count_clean_frames(const Path& video);

} // namespace seedreel::release_1
