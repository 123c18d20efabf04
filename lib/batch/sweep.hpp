#pragma once

#include "batch/seed_job.hpp"
#include "workers/progress_counts.hpp"

namespace seedreel {

/// One pass over some pictures, which draws each once and feeds all the outputs that show it: those of jobs
/// that share their pictures, and the laps of a repeated loop.
class Sweep {
public:
    /// All that the jobs need, which must have the same seed and the same `picture_scene`, and outlive the
    /// sweeps. At most `capacity` sets of encoders are open in each. With `by_segment`, none is longer than a
    /// segment, so that several can run at once.
    static std::vector<Sweep> plan(std::span<const SeedJob* const> jobs, std::size_t capacity,
                                   bool by_segment);

    /// How many pictures it draws.
    [[nodiscard]] std::int64_t picture_count() const;
    void run(FrameSource& source, int cores, ProgressCounts& counts) const;

private:
    /// Some frames of one job's outputs. `shift` is a Sharer's.
    struct Stretch {
        const SeedJob* job;
        std::span<const Destination* const> destinations;
        FrameRange range;
        std::int64_t shift = 0;

        [[nodiscard]] const Output& output() const { return destinations.front()->output(); }
        [[nodiscard]] bool wants(std::int64_t position) const {
            return range.holds(position) && any_wants(destinations, position);
        }
    };

    static std::vector<Stretch> stretches_of(const SeedJob& job, bool by_segment);
    [[nodiscard]] FrameSeries series() const;

    std::vector<Stretch> stretches_;
};

} // namespace seedreel
