#pragma once

#include "golden/suite.hpp"
#include "render/worker_pool.hpp"

namespace seedreel {

/// The result for one golden.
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
    /// The start of its pictures' names in the report's folder; empty if it has none.
    std::string pictures;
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

struct CheckOptions {
    /// Writes the goldens that would fail.
    bool update = false;
    /// Where pictures of failures go; empty for nowhere.
    Path report;
    /// For loading the recipes of goldens.
    Kinds kinds;
};

/// The workers for a suite. Make them before any thread starts.
WorkerPool workers_for(const Suite& suite, Resources resources);

/// Runs every case, whatever the earlier ones gave.
std::vector<CaseResult> check_suite(const Suite& suite, const CheckOptions& options, WorkerPool& pool);

} // namespace seedreel
