#pragma once

#include "golden/check.hpp"
#include "golden/orphans.hpp"
#include "golden/report.hpp"

namespace seedreel {

/// The outcome of a suite, or of comparing two folders.
struct SuiteResult {
    std::string suite;
    std::vector<CaseResult> cases;
    std::vector<Orphan> orphans;
    bool pruned = false;

    [[nodiscard]] std::ptrdiff_t failures() const {
        return std::ranges::count_if(cases, &CaseResult::failed);
    }
    /// "3 passed, 1 failed".
    [[nodiscard]] std::string summary() const;
};

Report report_of(const SuiteResult& suite);
Value json_report(const SuiteResult& suite);

} // namespace seedreel
