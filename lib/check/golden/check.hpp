#pragma once

#include "check/compare/case_results.hpp"
#include "check/golden/suite.hpp"
#include "run/workers/worker_pool.hpp"

namespace seedreel {

struct CheckOptions {
    /// Whether to write the goldens that are missing or would fail.
    bool update = false;
    ReportPictures pictures;
    /// The kinds of simulation, which are needed to load the recipes that goldens store.
    Kinds kinds;
};

/// Returns a pool of workers for a suite's scenes. Call this before any thread starts.
WorkerPool workers_for(const Suite& suite, Resources resources);

/// Renders every case of a suite and compares it with its goldens. A failed case does not stop the others.
CaseResults check_suite(const Suite& suite, const CheckOptions& options, WorkerPool& pool);

} // namespace seedreel
