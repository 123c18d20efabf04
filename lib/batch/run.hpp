#pragma once

#include "batch/plan.hpp"
#include "render/progress_counts.hpp"

namespace seedreel {

/// The workers for a plan. Make them before any thread starts.
WorkerPool workers_for(const Plan& plan);

/// Throws what an encoder of the plan would, before anything is drawn. No other thread may print meanwhile.
void try_encoders(const Plan& plan);
/// With --resume, throws what this run or any other shard of it would on finding another recipe's files.
void try_resuming(const Plan& plan);

/// Carries out a plan: its outputs, then its contact sheet and manifest.
void run_plan(const Plan& plan, WorkerPool& pool, ProgressCounts& counts, Diagnostics& warnings);

} // namespace seedreel
