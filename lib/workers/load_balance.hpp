#pragma once

#include <cstddef>
#include <cstdint>

namespace seedreel {

/// What a series of frames costs, in seconds of processor time for each frame.
struct FrameCosts {
    /// 0 until it has been measured.
    double drawing = 0;
    /// All that the main process does with the frame, such as encoding it.
    double consuming = 0;
};

struct Workload {
    std::int64_t frames_left = 0;
    std::size_t pixels = 0;
    int cores = 1;
    /// How many of them the consuming can use.
    int consumer_cores = 1;
    bool encodes_video = false;
};

/// How many workers should draw a series that has `present` now. One too many costs a start of Mesa, and
/// makes consumers redo what did not change, since they cannot compare frames of different workers. So a
/// light scene keeps to one.
std::size_t workers_wanted(const Workload& work, FrameCosts costs, std::size_t present);

} // namespace seedreel
