#pragma once

#include "batch/plan.hpp"

namespace seedreel {

struct Estimate {
    double seconds = 0;
    /// One for each output, over all of this run's seeds.
    std::vector<double> bytes;
};

/// Draws and encodes a few short runs of frames in memory, and scales up what they took.
Estimate estimate(const Plan& plan, WorkerPool& pool);

} // namespace seedreel
