#pragma once

// What comparing many pairs of pictures gives, whether they come from two folders or from a suite.

#include "check/compare/comparison.hpp"
#include "check/report/report.hpp"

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
    /// The revision of the program that drew a golden which differs.
    int golden_revision = 0;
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
    /// A case whose golden an update had to leave has neither passed nor failed.
    [[nodiscard]] bool passed() const {
        return !failed() && std::ranges::count(outcomes, Outcome::Status::left, &Outcome::status) == 0;
    }
};

using CaseResults = std::vector<CaseResult>;

/// Says why a golden cannot be updated when a link makes it the same file as `other`.
std::string linked_goldens_message(const Path& other);

Report report_of(const CaseResults& cases, const std::string& title);
/// It has the fields for orphans too, empty, since `compare` prints what `check` does.
Value json_report(const CaseResults& results);

} // namespace seedreel
