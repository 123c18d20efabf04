#pragma once

#include "golden/other_suites.hpp"
#include "report/report.hpp"

namespace seedreel {

/// A PNG in the golden folder that no known suite needs.
struct Orphan {
    Path path;
    /// Why an unknown suite might need it all the same. Only one with no doubt is pruned.
    std::string doubt;
};

/// In order of their paths. It searches the project for other suites only if there may be any.
std::vector<Orphan> find_orphans(const Suite& suite, OtherSuites& others);

/// Removes those that are not in doubt, and the folders that this leaves empty.
void prune(const std::vector<Orphan>& orphans);

/// Lists them in a suite's report and its JSON.
void report_orphans(const std::vector<Orphan>& orphans, bool were_pruned, Report& report, Value& json);

} // namespace seedreel
