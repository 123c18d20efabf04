#pragma once

#include "core/system/stopwatch.hpp"

#include <atomic>
#include <cstdint>

namespace seedreel {

/// How far a run has come, for another thread to watch.
struct ProgressCounts {
    /// Frames to draw, once that is known; how many are drawn; and from how many pictures.
    std::atomic<std::int64_t> total = 0;
    std::atomic<std::int64_t> drawn = 0;
    std::atomic<std::int64_t> pictures = 0;
    /// Frames that need no drawing, since they were kept from earlier runs, or repeat earlier segments.
    std::atomic<std::int64_t> kept = 0;
    std::atomic<std::int64_t> copied = 0;
    /// The encoding of sound, which runs beside the drawing, in samples.
    WorkMeter sound;
    /// The joining of segments, which follows the drawing, in frames.
    WorkMeter join;
};

} // namespace seedreel
