#pragma once

#include "run/batch/batch.hpp"

namespace seedreel {

struct Estimate {
    /// How many frames can be kept from earlier runs.
    std::int64_t kept = 0;
    /// How many frames are copied from earlier segments of a repeated loop.
    std::int64_t copied = 0;
    /// How many images must be rendered for the frames that are neither kept nor copied.
    std::int64_t pictures = 0;
    /// The estimated wall-clock time of the run.
    double seconds = 0;
    /// The estimated size of each output, summed over all of this run's jobs.
    std::vector<double> bytes;
};

/// Estimates a run's time and file sizes for `--dry-run`. It renders and encodes a few short ranges of the
/// first job's frames in memory, and scales up what they took.
Estimate estimate(const Batch& batch, WorkerPool& pool);

} // namespace seedreel
