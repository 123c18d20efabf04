#pragma once

#include "run/batch/batch.hpp"
#include "run/batch/destination.hpp"
#include "run/workers/progress_counts.hpp"

namespace seedreel {

/// The workers for a run. Make them before any thread starts.
WorkerPool workers_for(const Batch& batch);

/// Throws what an encoder of the run would, before anything is drawn. No other thread may print meanwhile.
void try_encoders(const Batch& batch);
/// With --resume, throws what this run or any other shard of it would on finding another recipe's files.
void try_resuming(const Batch& batch);

/// Counts what a run would keep, copy and draw.
void count_work(const Batch& batch, ProgressCounts& counts);

/// Makes the outputs, then the contact sheet and manifest. With `--update` or `--resume`, it returns what it
/// could not keep.
std::vector<Redone> run_batch(const Batch& batch, WorkerPool& pool, ProgressCounts& counts,
                              Diagnostics& warnings);

} // namespace seedreel
