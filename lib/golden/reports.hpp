#pragma once

// A check's results for people and for CI.

#include "golden/check.hpp"

namespace seedreel {

struct Findings {
    std::string suite;
    std::vector<CaseResult> cases;
    std::vector<Path> orphans;
    bool pruned = false;

    [[nodiscard]] std::ptrdiff_t failures() const {
        return std::ranges::count_if(cases, &CaseResult::failed);
    }
    /// "3 passed, 1 failed".
    [[nodiscard]] std::string summary() const;
};

/// A page that needs only the pictures beside it.
std::string html_report(const Findings& findings);
std::string junit_report(const Findings& findings);
Value json_report(const Findings& findings);

/// Any bytes as the text of an XML or HTML element or attribute. What XML cannot hold becomes U+FFFD.
std::string markup_text(std::string_view text);

} // namespace seedreel
