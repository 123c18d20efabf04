#pragma once

#include "run/batch/plan.hpp"
#include "scene/source.hpp"

namespace seedreel {

/// A job renders the outputs of one plan for one seed.
struct Job {
    const Plan* plan;
    std::int64_t seed;
};

/// Throws an InputError if a run would write no picture, video or sound.
void require_an_output(const RunOptions& options);

/// A whole run of `render`. It has a plan for each variant, and the plans have been checked both alone and
/// against each other.
struct Batch {
    /// Loads the scene and makes a plan for each variant. Throws one InputError, which names each variant
    /// that is wrong. With `keep_going`, it throws only if all are wrong. It reads files but writes none.
    Batch(RunOptions run_options, const Source& source, AssetStore assets, std::vector<Variant> variants,
          Diagnostics& warnings);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    /// Returns the scene of the first variant.
    [[nodiscard]] const Scene& scene() const { return plans.front().variant.scene; }
    /// Returns how many frames this run's outputs need, summed over its jobs.
    [[nodiscard]] std::int64_t frame_count() const;

    RunOptions options;
    std::vector<Plan> plans;
    /// The jobs that this run does, ordered by variant and then by seed. Other shards' jobs are left out.
    std::vector<Job> jobs;
    /// The errors of the variants that `keep_going` left out.
    Diagnostics left_out;
};

} // namespace seedreel
