#pragma once

#include "check/report/report.hpp"
#include "check/verify/verify.hpp"
#include "core/params/value.hpp"

namespace seedreel {

/// One test for each thing that is verified. The faults' pictures are written to `folder`, unless that is
/// empty.
Report report_of(const Verdict& verdict, const std::string& name, const ReportPictures& pictures,
                 std::size_t file_number);
/// Adds one file's report to that of several.
void add_as_part(Report part, Report& whole);

/// Hands over the JSON piece by piece, since it has a number for every frame. `more` are other fields for it.
void write_json(const Verdict& verdict, const Value::Table& more,
                const std::function<void(std::string_view)>& write);

} // namespace seedreel
