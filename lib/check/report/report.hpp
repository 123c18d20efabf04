#pragma once

#include "check/report/pictures.hpp"
#include "check/report/plot.hpp"
#include "core/base/text.hpp"
#include "core/system/file_guards.hpp"

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace seedreel {

// XML and HTML are built with pugixml, which does the escaping.

using Attributes = std::vector<std::pair<const char*, std::string>>;

/// Adds an element. The values and the text may be any bytes: what XML cannot hold becomes U+FFFD.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, const Attributes& attributes = {},
                           std::string_view text = {});

// The results of `check`, `compare` or `verify`, for people and for CI.

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out

/// One thing that a test found.
struct Finding {
    /// One word, such as "different" or "dropped".
    std::string kind;
    std::string message;
    std::optional<std::int64_t> frame = std::nullopt;
    /// The file that the finding is about, or an empty string.
    std::string file = {};
    /// A command that reproduces the finding, or an empty string.
    std::string command = {};
    std::optional<Illustration> pictures = std::nullopt;
    bool is_failure = true;
    /// A sentence that findings with the same cause share, or an empty string. The HTML report groups by it.
    std::string cause = {};
    /// How bad the finding is. The HTML report puts higher numbers first.
    double severity = 0;
};

struct TestResult {
    std::string name;
    std::vector<Finding> findings = {};
    /// The reason why the test could not be run, or an empty string if it was run.
    std::string skipped = {};

    [[nodiscard]] bool failed() const { return std::ranges::any_of(findings, &Finding::is_failure); }
    /// Returns the first `most` failures as indented lines of text, with a count of any others.
    [[nodiscard]] std::string failures(std::size_t most = SIZE_MAX) const;
};

struct Report {
    std::string title;
    std::string summary;
    std::vector<TestResult> tests = {};
    std::vector<Plot> plots = {};
    /// Extra lists to show in the report, each as a heading and its items.
    std::vector<std::pair<std::string, Words>> lists = {};

    [[nodiscard]] std::ptrdiff_t failures() const {
        return std::ranges::count_if(tests, &TestResult::failed);
    }
};

// NOLINTEND(readability-redundant-member-init)

/// Adds one file's report to a report that covers several files.
void add_as_part(Report part, Report& whole);

/// Returns the report as an HTML page, which needs no other files but the pictures beside it.
std::string html_report(const Report& report);
std::string junit_report(const Report& report);

/// These two functions remove a report that seedreel wrote earlier at the path, so that a stale report cannot
/// be mistaken for a new one. Any other file is left alone.
void withdraw_html_report(const Path& folder, const Inputs& spared);
void withdraw_junit_report(const Path& file);

} // namespace seedreel
