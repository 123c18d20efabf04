#pragma once

// `--report` and `--junit`, which `check`, `compare` and `verify` share.

#include "check/report/report.hpp"
#include "command.hpp"

namespace seedreel::app {

Options test_report_flags();

inline ReportPictures pictures_from(const Arguments& arguments) {
    return ReportPictures(arguments.text("--report"));
}

/// The files that the flags name.
std::vector<Path> report_files(const Arguments& arguments);

/// Clears the way for the reports. `tested` are the files and the folders of pictures that the command reads.
/// Throws an InputError if a report or `other_output` would replace one or lie among them, and a MachineError
/// if a report cannot be written.
void prepare_reports(const Arguments& arguments, std::span<const Path> tested, const Path& other_output = {});

/// Removes the reports that an earlier run left, except for pictures that are now inputs.
void withdraw_test_reports(const Arguments& arguments, const Inputs& inputs);

/// Prints the first `most` failures of each test.
void print_failures(const Report& report, std::size_t most);
/// Prints the summary, writes the files, and gives the exit status.
Status conclude(const Report& report, const Arguments& arguments);

} // namespace seedreel::app
