#pragma once

#include "run/batch/batch.hpp"
#include "run/batch/destination.hpp"
#include "run/workers/progress_counts.hpp"

namespace seedreel {

/// Creates the worker pool for a run. It forks, so call it before any thread starts.
WorkerPool workers_for(const Batch& batch);

/// Opens each of the run's video encoders as a trial, so that any error is thrown before a frame is rendered.
/// No other thread may print meanwhile.
void try_encoders(const Batch& batch);
/// With --resume, scans the existing files of all shards, and throws an InputError if any is from another
/// recipe.
void try_resuming(const Batch& batch);

/// Adds to `counts` how many frames the run would keep, copy and render, and how many images it would render.
void count_work(const Batch& batch, ProgressCounts& counts);

/// Makes the outputs, and then the contact sheet, the strip, the manifest and the depfile. With `--update` or
/// `--resume`, it returns the outputs that it could not keep whole.
std::vector<Redone> run_batch(const Batch& batch, WorkerPool& pool, ProgressCounts& counts,
                              Diagnostics& warnings);

} // namespace seedreel
