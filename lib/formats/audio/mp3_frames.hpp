#pragma once

#include "system/file.hpp"

#include <vector>

namespace seedreel {

/// Where the sound lies in an MP3 file. Files that were joined, tagged or padded have other bytes between and
/// after their frames, which libav would take for frames and fail on.
struct Mp3Frames {
    struct Stretch {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
    };

    explicit Mp3Frames(const Path& path);

    /// Runs of frames. The first begins with the file, since libav reads the tag there.
    std::vector<Stretch> stretches;
    /// The most bytes in a row, between two frames of one recording, that are neither frames nor tags. They
    /// may be stray, or stand where sound was.
    std::uint64_t longest_gap = 0;
    /// The bytes of the first frame.
    std::uint64_t frame_length = 0;
};

} // namespace seedreel
