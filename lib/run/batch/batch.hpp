#pragma once

#include "run/batch/plan.hpp"
#include "scene/source.hpp"

namespace seedreel {

/// One seed of one plan.
struct Job {
    const Plan* plan;
    std::int64_t seed;
};

/// A whole run of `render`: a plan for each variant, all checked, alone and against each other.
struct Batch {
    /// Loads the source for each variant. Throws one InputError, which names each variant that is wrong. It
    /// reads files but writes none.
    Batch(RunOptions run_options, const Source& source, AssetStore assets, std::vector<Variant> variants,
          Diagnostics& warnings);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    /// The first variant's.
    [[nodiscard]] const Scene& scene() const { return plans.front().variant.scene; }
    /// How many frames this run's outputs need.
    [[nodiscard]] std::int64_t frame_count() const;

    RunOptions options;
    std::vector<Plan> plans;
    /// This run's, in order.
    std::vector<Job> jobs;
};

} // namespace seedreel
