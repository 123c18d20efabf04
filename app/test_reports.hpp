#pragma once

// `--report` and `--junit`, which `check`, `compare` and `verify` share.

#include "command.hpp"
#include "golden/report.hpp"

namespace seedreel::app {

Options test_report_flags();

/// The files that the flags name.
std::vector<Path> report_files(const Arguments& arguments);
/// Throws an InputError if one of them is an input or lies in a folder that is, and a MachineError if it
/// cannot be written.
void prepare_report_files(const Arguments& arguments, std::span<const Path> inputs);
void withdraw_test_reports(const Arguments& arguments);

/// Prints the first `most` failures of each test.
void print_failures(const Report& report, std::size_t most);
/// Prints the summary, writes the files, and gives the exit status.
Status conclude(const Report& report, const Arguments& arguments);

} // namespace seedreel::app
