#pragma once

#include "batch/plan.hpp"

#include <functional>

namespace seedreel {

/// One seed of one plan.
struct Job {
    const Plan* plan;
    std::int64_t seed;
};

/// A whole run of `render`: a plan for each variant, all checked, alone and against each other.
struct Batch {
    /// `load` gives a variant its scene and its frames. Throws one InputError, which names each variant that
    /// is wrong. It reads files but writes none.
    Batch(const Request& common, std::vector<Variant> variants,
          const std::function<void(Request&, Diagnostics&)>& load, Diagnostics& warnings);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    /// For what all plans have in common.
    [[nodiscard]] const Request& request() const { return plans.front().request; }
    /// How many frames this run's outputs need.
    [[nodiscard]] std::int64_t frame_count() const;

    std::vector<Plan> plans;
    /// This run's, in order.
    std::vector<Job> jobs;
};

} // namespace seedreel
