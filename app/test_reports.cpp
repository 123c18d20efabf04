#include "test_reports.hpp"

#include "batch/names.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "system/pending_file.hpp"

#include <fmt/format.h>

namespace seedreel::app {

Options test_report_flags() {
    return Options{{"--report", "DIR", "Writes index.html and its pictures there"},
                   {"--junit", "FILE", "Writes the results as JUnit XML"}} +
           report_flags();
}

std::vector<Path> report_files(const Arguments& arguments) {
    std::vector<Path> files;
    if (arguments.has("--report")) {
        files.push_back(Path(arguments.text("--report")) / "index.html");
    }
    if (arguments.has("--junit")) {
        files.emplace_back(arguments.text("--junit"));
    }
    return files;
}

void prepare_report_files(const Arguments& arguments, std::span<const Path> inputs) {
    for (const Path& output : report_files(arguments)) {
        require_safe_output(output, inputs);
        for (const Path& input : inputs) {
            if (output.filename() == "index.html" &&
                resolved(output).native().starts_with((resolved(input) / "").native())) {
                throw InputError(output.string(),
                                 "this is inside a folder that is being tested; write the report elsewhere");
            }
        }
    }
    std::ranges::for_each(report_files(arguments), require_writable);
}

void withdraw_test_reports(const Arguments& arguments) {
    if (arguments.has("--report")) {
        withdraw_html_report(arguments.text("--report"));
    }
    withdraw_junit_report(arguments.text("--junit"));
}

void print_failures(const Report& report, std::size_t most) {
    for (const TestResult& test : report.tests) {
        if (test.failed()) {
            print_message(fmt::format("FAIL {}\n{}", printable(test.name), test.failures(most)));
        }
    }
}

Status conclude(const Report& report, const Arguments& arguments) {
    say(arguments, report.summary);
    if (arguments.has("--report")) {
        write_file(Path(arguments.text("--report")) / "index.html", html_report(report));
    }
    if (arguments.has("--junit")) {
        write_file(arguments.text("--junit"), junit_report(report));
    }
    return report.failures() > 0 ? different : done;
}

} // namespace seedreel::app
