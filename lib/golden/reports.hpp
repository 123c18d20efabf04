#pragma once

// A check's results for people and for CI.

#include "golden/check.hpp"
#include "golden/orphans.hpp"

namespace seedreel {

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

/// A page that needs only the pictures beside it.
std::string html_report(const SuiteResult& suite);
std::string junit_report(const SuiteResult& suite);
Value json_report(const SuiteResult& suite);

/// These remove a report that seedreel wrote at the path, so that it cannot outlive its results. Any other
/// file stays.
void withdraw_html_report(const Path& folder);
void withdraw_junit_report(const Path& file);

} // namespace seedreel
