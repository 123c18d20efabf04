#pragma once

#include "check/compare/case_results.hpp"
#include "check/golden/suite.hpp"
#include "run/workers/worker_pool.hpp"

namespace seedreel {

struct CheckOptions {
    /// Writes the goldens that would fail.
    bool update = false;
    ReportPictures pictures;
    /// For loading the recipes of goldens.
    Kinds kinds;
};

/// The workers for a suite. Make them before any thread starts.
WorkerPool workers_for(const Suite& suite, Resources resources);

/// Runs every case, whatever the earlier ones gave.
CaseResults check_suite(const Suite& suite, const CheckOptions& options, WorkerPool& pool);

} // namespace seedreel
