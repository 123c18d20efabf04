#pragma once

#include "core/system/stopwatch.hpp"

#include <atomic>
#include <cstdint>

namespace seedreel {

/// Counters of a run's progress, which another thread reads to display it.
struct ProgressCounts {
    /// How many frames the run must render. It is an estimate until every group of jobs has been planned.
    std::atomic<std::int64_t> total = 0;
    /// How many frames have been rendered so far.
    std::atomic<std::int64_t> drawn = 0;
    /// How many images the workers have rendered. Several frames can be made from one image.
    std::atomic<std::int64_t> pictures = 0;
    /// How many frames need no rendering because they were kept from earlier runs.
    std::atomic<std::int64_t> kept = 0;
    /// How many frames need no rendering because they are copied from an earlier segment of a repeated loop.
    std::atomic<std::int64_t> copied = 0;
    /// The progress of encoding the sound, in samples. Sound is encoded while frames are being rendered.
    WorkMeter sound;
    /// The progress of joining a video's segments, in frames. Joining begins after the frames are rendered.
    WorkMeter join;
};

} // namespace seedreel
