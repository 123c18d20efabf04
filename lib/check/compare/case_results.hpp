#pragma once

// The results of comparing many pairs of pictures, whether they come from two folders or from a suite.

#include "check/compare/comparison.hpp"
#include "check/report/report.hpp"

namespace seedreel {

/// The result of comparing one picture with its golden, the file that it should equal.
struct Outcome {
    /// The status `left` means that an update left the golden alone, because it had no actual picture to
    /// replace it with.
    enum class Status : std::uint8_t { passed, updated, left, different, missing, damaged, unexpected };

    /// The number of the frame that was checked. It is empty when two folders are compared.
    std::optional<std::int64_t> frame;
    Path golden;
    Status status = Status::passed;
    bool has_actual = true;
    /// The revision of seedreel that drew the golden. It is set only if the golden differs.
    int golden_revision = 0;
    /// The comparison of the two pictures. It is empty if either picture was missing or damaged.
    std::optional<Comparison> comparison;
    /// What changed since a differing golden was drawn: "recipe", "motion", "drawing" or "unknown". This,
    /// `message`, `command` and `pictures` are empty for a pass.
    std::string changed;
    std::string message;
    /// The part of `message` that says why the picture differs. It is empty if that is not known.
    std::string cause;
    std::string command;
    std::optional<Illustration> pictures;
    /// A warning that says why a pass may prove little, or an empty string.
    std::string warning;

    [[nodiscard]] bool failed() const { return status >= Status::different; }
    [[nodiscard]] std::string_view status_name() const;
};

struct CaseResult {
    std::string name;
    std::vector<Outcome> outcomes;

    [[nodiscard]] bool failed() const { return std::ranges::any_of(outcomes, &Outcome::failed); }
    /// Returns whether the case passed. A case with a golden that an update had to leave alone has neither
    /// passed nor failed.
    [[nodiscard]] bool passed() const {
        return !failed() && std::ranges::count(outcomes, Outcome::Status::left, &Outcome::status) == 0;
    }
};

using CaseResults = std::vector<CaseResult>;

/// Returns the message that a golden cannot be updated because a link makes it the same file as `other`.
std::string linked_goldens_message(const Path& other);

Report report_of(const CaseResults& cases, const std::string& title);
/// Returns the results as JSON. The fields for orphans are present but empty, since `compare` prints the same
/// fields as `check`.
Value json_report(const CaseResults& results);

} // namespace seedreel
