#pragma once

#include "run/batch/batch.hpp"
#include "run/batch/destination.hpp"

#include <deque>

namespace seedreel {

/// The fewest runs of at most `most` items, of nearly one length.
template <class Item> std::vector<std::span<Item>> even_parts(std::span<Item> items, std::size_t most) {
    const std::size_t count = (items.size() + most - 1) / most;
    std::vector<std::span<Item>> parts;
    parts.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        parts.push_back(items.first(items.size() * (i + 1) / count).subspan(items.size() * i / count));
    }
    return parts;
}

/// How a run's jobs are divided, by what they share and by the machine's memory. No byte depends on it.
struct JobGroups {
    explicit JobGroups(const Batch& batch);

    /// The indices of jobs that have the same pictures, and are made together.
    std::vector<std::vector<std::size_t>> groups;
    /// How many sets of encoders one task may have.
    std::size_t capacity = 1;
    /// How many threads work at once, each with at least one worker: on groups; or, if there is only one,
    /// perhaps on its segments.
    int thread_count = 1;
    bool divides_segments = false;
    /// The bytes that all of that takes besides the workers.
    double memory = 0;
};

bool any_wants(std::span<const Destination* const> destinations, std::int64_t position);

/// The making of one seed's outputs.
class SeedJob {
public:
    SeedJob(const Plan& plan, std::int64_t seed);

    /// Has each destination find what it can keep of this run's part, and returns how many frames that saves.
    std::int64_t scan(int threads);
    /// The same for all shards' parts, only to throw what any of them would.
    void scan_all_shards(int threads);

    /// After any `scan`: how many frames need no drawing, since they are copied.
    [[nodiscard]] std::int64_t copied() const { return plan_.repetition_frames ? count_undrawn(true) : 0; }
    /// After `scan`.
    [[nodiscard]] std::vector<Redone> redone() const;

    /// Throws a MachineError if another run holds any of the outputs.
    [[nodiscard]] std::vector<OutputLock> lock() const;
    /// Prepares the destinations; and once every frame has been drawn, finishes them. After a failure,
    /// abandons them.
    void begin(ProgressCounts& counts) {
        for (const auto& destination : destinations_) {
            destination->begin(counts);
        }
    }
    void finish(ProgressCounts& counts) {
        for (const auto& destination : destinations_) {
            destination->finish(counts);
        }
    }
    void abandon() { std::ranges::for_each(destinations_, &Destination::abandon); }

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] std::int64_t seed() const { return seed_; }
    /// The destinations that one series of frames feeds, by `Output::series`.
    [[nodiscard]] const auto& series() const { return series_; }

private:
    /// The frames that no destination wants, and that one copies or none does.
    [[nodiscard]] std::int64_t count_undrawn(bool copied) const;

    const Plan& plan_;
    std::int64_t seed_;
    std::vector<std::unique_ptr<Destination>> destinations_;
    std::map<FrameSeries, std::vector<const Destination*>> series_;
};

/// How much work a plan holds, in frames and images.
struct Work {
    /// The frames that must be made from rendered images, and the number of those images.
    std::int64_t frames = 0;
    std::int64_t images = 0;
    /// The frames that are kept from earlier runs, and those that are copied from an earlier repetition.
    std::int64_t kept = 0;
    std::int64_t copied = 0;
};

/// The plan for one group of jobs that share their images: the list of tasks that makes all that they still
/// need. Groups are planned one at a time, because a run may have 100,000 jobs, and because what an earlier
/// run left can be trusted only while its files are locked.
class GroupPlan {
public:
    struct Options {
        /// Whether to lock the outputs, as a run that will write them must.
        bool locks = false;
        /// Whether to look for what earlier runs left, and with how many threads.
        bool scans = false;
        int threads = 1;
    };

    GroupPlan(const Batch& batch, const JobGroups& groups, std::size_t group, Options options);

    [[nodiscard]] std::deque<SeedJob>& jobs() { return jobs_; }
    [[nodiscard]] const std::vector<RenderTask>& tasks() const { return tasks_; }
    [[nodiscard]] Work work() const;

private:
    std::deque<SeedJob> jobs_;
    std::vector<OutputLock> locks_;
    std::int64_t kept_ = 0;
    std::vector<RenderTask> tasks_;
};

} // namespace seedreel
