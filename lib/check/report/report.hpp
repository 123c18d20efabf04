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

// Building XML and HTML with pugixml, which does the escaping.

using Attributes = std::vector<std::pair<const char*, std::string>>;

/// Adds an element. The values and the text may be any bytes: what XML cannot hold becomes U+FFFD.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, const Attributes& attributes = {},
                           std::string_view text = {});

/// `flags` are pugixml's.
std::string markup_text(const pugi::xml_document& document, unsigned flags);

// The results of `check`, `compare` or `verify`, for people and for CI.

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out

/// One thing that a test found.
struct Finding {
    /// One word, such as "different" or "dropped".
    std::string kind;
    std::string message;
    std::optional<std::int64_t> frame = std::nullopt;
    /// The file that it is about, and the command that makes it again.
    std::string file = {};
    std::string command = {};
    std::optional<Illustration> pictures = std::nullopt;
    bool is_failure = true;
};

struct TestResult {
    std::string name;
    std::vector<Finding> findings = {};
    /// Why it could not be made, or empty.
    std::string skipped = {};

    [[nodiscard]] bool failed() const { return std::ranges::any_of(findings, &Finding::is_failure); }
    /// The first `most` failures, as indented lines.
    [[nodiscard]] std::string failures(std::size_t most = SIZE_MAX) const;
};

struct Report {
    std::string title;
    std::string summary;
    std::vector<TestResult> tests = {};
    std::optional<Plot> plot = std::nullopt;
    /// Each with its heading.
    std::vector<std::pair<std::string, Words>> lists = {};

    [[nodiscard]] std::ptrdiff_t failures() const {
        return std::ranges::count_if(tests, &TestResult::failed);
    }
};

// NOLINTEND(readability-redundant-member-init)

/// A page that needs only the pictures beside it.
std::string html_report(const Report& report);
std::string junit_report(const Report& report);

/// These remove a report that seedreel wrote at the path, so that it cannot outlive its results. Any other
/// file stays.
void withdraw_html_report(const Path& folder, const Inputs& spared);
void withdraw_junit_report(const Path& file);

} // namespace seedreel
