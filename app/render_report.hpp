#pragma once

// What `render` says about a run.

#include "batch/run.hpp"
#include "command.hpp"

namespace seedreel::app {

/// For `--dry-run`: the scene, the outputs, and what they will take.
void print_estimate(const Batch& batch, WorkerPool& workers, bool json);

void print_outcome(const Batch& batch, const WorkerPool& workers, const ProgressCounts& counts,
                   std::span<const Redone> redone, const Arguments& arguments);

} // namespace seedreel::app
