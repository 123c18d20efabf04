// These functions implement `--report` and `--junit`, which `check`, `compare` and `verify` share.
#pragma once

#include "check/report/report.hpp"
#include "command.hpp"
#include "core/params/value.hpp"

namespace seedreel::app {

Options test_report_flags();

inline ReportPictures pictures_from(const Arguments& arguments) {
    return ReportPictures(arguments.text("--report"));
}

/// Returns the paths of the `--report` folder's index.html and of the `--junit` file, for each flag that was
/// given.
std::vector<Path> report_files(const Arguments& arguments);

/// Removes old reports, and checks that the new ones can be written. `tested` lists the files and the folders
/// of pictures that the command reads. Throws an InputError if a report or `other_output` would overwrite one
/// of those files or put pictures in one of those folders. Throws a MachineError if a report cannot be
/// written.
void prepare_reports(const Arguments& arguments, std::span<const Path> tested, const Path& other_output = {});

/// Removes the reports that an earlier run left, except for pictures that are now inputs.
void withdraw_test_reports(const Arguments& arguments, const Inputs& inputs);

/// Prints the first `most` failures of each test.
void print_failures(const Report& report, std::size_t most);
/// Prints a report's summary, and writes the HTML and JUnit files that were requested. Returns the exit
/// status: `different` if any test failed, and otherwise `done`.
Status conclude(const Report& report, const Arguments& arguments);

/// Gathers the reports of several files into one. With `--json`, it prints the list `files` around the JSON
/// that the caller prints for each file.
class CombinedReport {
public:
    CombinedReport(const Arguments& arguments, std::string title)
        : arguments_(arguments), all_{std::move(title), ""} {}

    /// Call this before printing a file's JSON.
    void begin_file();
    /// Prints a file's summary, and adds its report.
    void add(Report report);
    /// Prints the failures, and does what `conclude` does. `noun` is what the summary calls a file.
    Status finish(std::string_view noun);

private:
    const Arguments& arguments_;
    Report all_;
    JsonStream stream_{"files"};
    std::size_t count_ = 0;
    std::size_t passed_ = 0;
};

} // namespace seedreel::app
