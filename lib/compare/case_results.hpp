#pragma once

// What comparing many pairs of pictures gives, whether they come from two folders or from a suite.

#include "compare/comparison.hpp"
#include "report/report.hpp"

namespace seedreel {

/// The result of holding one picture against the file that it should equal, its golden.
struct Outcome {
    /// `left` is for a golden that an update had nothing to replace with.
    enum class Status : std::uint8_t { passed, updated, left, different, missing, damaged, unexpected };

    /// Nothing for a file of a folder.
    std::optional<std::int64_t> frame;
    Path golden;
    Status status = Status::passed;
    bool has_actual = true;
    /// Unless the golden was missing or damaged.
    std::optional<Comparison> comparison;
    /// These are empty for a pass. `changed` is "recipe", "motion", "drawing" or "unknown", where there was a
    /// comparison.
    std::string changed;
    std::string message;
    std::string command;
    std::optional<Illustration> pictures;
    /// Why a pass may prove little.
    std::string warning;

    [[nodiscard]] bool failed() const { return status >= Status::different; }
    [[nodiscard]] std::string_view status_name() const;
};

struct CaseResult {
    std::string name;
    std::vector<Outcome> outcomes;

    [[nodiscard]] bool failed() const { return std::ranges::any_of(outcomes, &Outcome::failed); }
};

using CaseResults = std::vector<CaseResult>;

Report report_of(const CaseResults& cases, const std::string& title);
/// It has the fields for orphans too, empty, since `compare` prints what `check` does.
Value json_report(const CaseResults& results);

} // namespace seedreel
