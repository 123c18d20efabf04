#include "test_reports.hpp"

#include "console.hpp"
#include "core/system/pending_file.hpp"
#include "flags.hpp"
#include "io/decode/video_reader.hpp"

#include <fmt/format.h>

namespace seedreel::app {

namespace {

/// Returns the input files that reports must not overwrite: the `tested` paths, and every picture in or below
/// those that are folders.
Inputs inputs_among(std::span<const Path> tested) {
    Inputs inputs(tested);
    for (const Path& folder : tested) {
        std::error_code error;
        for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error)) {
            if (is_picture_name(entry->path())) {
                inputs.add(entry->path());
            }
        }
    }
    return inputs;
}

} // namespace

Options test_report_flags() {
    return Options{{"--report", "DIR", "Writes index.html and its pictures to this folder"},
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

void prepare_reports(const Arguments& arguments, std::span<const Path> tested, const Path& other_output) {
    const Inputs inputs = inputs_among(tested);
    withdraw_test_reports(arguments, inputs);
    std::vector<Path> outputs = report_files(arguments);
    if (!other_output.empty()) {
        outputs.push_back(other_output);
    }
    for (const Path& output : outputs) {
        inputs.require_apart(output);
        if (std::ranges::count(outputs, resolved(output), resolved) > 1) {
            throw InputError(output.string(), "two outputs would collide on this name; give each its own");
        }
        // A picture or HTML report inside a tested folder would add images that the next run takes for
        // inputs.
        const bool has_pictures = output.filename() == "index.html" || is_picture_name(output);
        if (has_pictures && std::ranges::any_of(tested, [&](const Path& folder) {
                std::error_code error;
                return std::filesystem::is_directory(folder, error) && lies_in(output, folder);
            })) {
            throw InputError(output.string(),
                             "this is inside a folder that is being tested; write the report elsewhere");
        }
    }
    if (arguments.has("--report")) {
        inputs.require_apart(arguments.text("--report"), ReportPictures::is_own_name);
    }
    std::ranges::for_each(report_files(arguments), require_writable);
}

void withdraw_test_reports(const Arguments& arguments, const Inputs& inputs) {
    if (arguments.has("--report")) {
        withdraw_html_report(arguments.text("--report"), inputs);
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

void CombinedReport::begin_file() {
    if (arguments_.has("--json")) {
        print(stream_.next_item());
    }
}

void CombinedReport::add(Report report) {
    say(arguments_, report.title + ": " + report.summary);
    ++count_;
    passed_ += report.failures() == 0 ? 1U : 0U;
    add_as_part(std::move(report), all_);
}

Status CombinedReport::finish(std::string_view noun) {
    if (arguments_.has("--json")) {
        print(stream_.end({{"passed", passed_ == count_}}));
    }
    all_.summary = fmt::format("{} of {} passed", passed_, counted(count_, noun));
    print_failures(all_, 10);
    return conclude(all_, arguments_);
}

} // namespace seedreel::app
