#pragma once

#include "run/batch/batch.hpp"

namespace seedreel {

struct Estimate {
    /// How many frames need not be drawn again, and the time for the rest.
    std::int64_t kept = 0;
    /// Frames that repeat earlier segments, and the pictures that all the others are made from.
    std::int64_t copied = 0;
    std::int64_t pictures = 0;
    double seconds = 0;
    /// One for each output, over all of this run's jobs.
    std::vector<double> bytes;
};

/// Draws and encodes a few short runs of frames of the first job in memory, and scales up what they took.
Estimate estimate(const Batch& batch, WorkerPool& pool);

} // namespace seedreel
