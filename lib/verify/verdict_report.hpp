#pragma once

#include "golden/report.hpp"
#include "params/value.hpp"
#include "verify/verify.hpp"

namespace seedreel {

/// One test for each thing that is verified. The faults' pictures are written to `folder`, unless that is
/// empty.
Report report_of(const Verdict& verdict, const std::string& name, const Path& folder);
Value json_report(const Verdict& verdict);

} // namespace seedreel
