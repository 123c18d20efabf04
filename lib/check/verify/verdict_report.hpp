#pragma once

#include "check/report/report.hpp"
#include "check/verify/verify.hpp"
#include "core/params/value.hpp"

namespace seedreel {

/// Returns a verdict as a report, with one test for each thing that is verified. It writes the faults'
/// snapshots through `pictures`, if those are wanted.
Report report_of(const Verdict& verdict, const std::string& name, const ReportPictures& pictures,
                 std::size_t file_number);

/// Passes a verdict's JSON to `write` piece by piece, since it has a number for every frame. `more` holds
/// extra fields to include.
void write_json(const Verdict& verdict, const Value::Table& more,
                const std::function<void(std::string_view)>& write);

} // namespace seedreel
