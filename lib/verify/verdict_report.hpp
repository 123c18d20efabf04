#pragma once

#include "params/value.hpp"
#include "report/report.hpp"
#include "verify/verify.hpp"

namespace seedreel {

/// One test for each thing that is verified. The faults' pictures are written to `folder`, unless that is
/// empty.
Report report_of(const Verdict& verdict, const std::string& name, const ReportPictures& pictures);
Value json_report(const Verdict& verdict);

} // namespace seedreel
