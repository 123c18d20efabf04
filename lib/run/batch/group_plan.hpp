#pragma once

#include "run/batch/batch.hpp"
#include "run/batch/destination.hpp"

#include <deque>

namespace seedreel {

/// Splits `items` into the fewest consecutive parts of at most `most` items, all of nearly equal length.
template <class Item> std::vector<std::span<Item>> even_parts(std::span<Item> items, std::size_t most) {
    const std::size_t count = (items.size() + most - 1) / most;
    std::vector<std::span<Item>> parts;
    parts.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        parts.push_back(items.first(items.size() * (i + 1) / count).subspan(items.size() * i / count));
    }
    return parts;
}

/// The division of a run's jobs into groups and threads, chosen by which images they share and by the
/// machine's memory. The division never changes a byte of any output.
struct JobGroups {
    explicit JobGroups(const Batch& batch);

    /// Each group lists the indices in `Batch::jobs` of jobs that have the same images, and are made
    /// together.
    std::vector<std::vector<std::size_t>> groups;
    /// The most outputs that one RenderTask may have, each with a set of encoders open.
    std::size_t capacity = 1;
    /// How many threads run tasks at once, each with at least one worker. Each thread takes whole groups,
    /// unless `divides_segments` is set.
    int thread_count = 1;
    /// Whether the threads divide the video segments of the run's only group among them.
    bool divides_segments = false;
    /// The estimated bytes that all the threads' encoders and extra outputs need, on top of the workers'
    /// basic memory.
    double memory = 0;
};

bool any_wants(std::span<const Destination* const> destinations, std::int64_t position);

/// A SeedJob manages the destinations of all of one plan's outputs for one seed.
class SeedJob {
public:
    SeedJob(const Plan& plan, std::int64_t seed);

    /// Makes each destination look for frames that it can keep from earlier runs, within this shard's range.
    /// Returns how many frames are kept.
    std::int64_t scan(int threads);
    /// Scans the frames of all shards, only to throw any InputError that one of the shards would throw.
    void scan_all_shards(int threads);

    /// Returns how many frames are copied from an earlier repetition of a loop, and so need no rendering. A
    /// run that resumes must call `scan` first.
    [[nodiscard]] std::int64_t copied() const { return plan_.repetition_frames ? count_undrawn(true) : 0; }
    /// Returns the outputs that must be made wholly or partly again. Call `scan` first.
    [[nodiscard]] std::vector<Redone> redone() const;

    /// Locks all of the job's outputs. Throws a MachineError if another run holds any of them.
    [[nodiscard]] std::vector<OutputLock> lock() const;
    /// Prepares each destination to receive frames.
    void begin(ProgressCounts& counts) {
        for (const auto& destination : destinations_) {
            destination->begin(counts);
        }
    }
    /// Completes each destination's files. Call it once every frame has been written.
    void finish(ProgressCounts& counts) {
        for (const auto& destination : destinations_) {
            destination->finish(counts);
        }
    }
    /// Makes each destination clean up after a failed run.
    void abandon() { std::ranges::for_each(destinations_, &Destination::abandon); }

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] std::int64_t seed() const { return seed_; }
    /// Returns the job's destinations, grouped by `Output::series`. Each group is fed the same frames.
    [[nodiscard]] const auto& series() const { return series_; }

private:
    /// Counts the frames that need no rendering: the copied frames if `copied` is true, and otherwise the
    /// frames that are kept from earlier runs.
    [[nodiscard]] std::int64_t count_undrawn(bool copied) const;

    const Plan& plan_;
    std::int64_t seed_;
    std::vector<std::unique_ptr<Destination>> destinations_;
    std::map<FrameSeries, std::vector<const Destination*>> series_;
};

/// How much work a plan holds, in frames and images.
struct Work {
    /// How many frames must be made from rendered images.
    std::int64_t frames = 0;
    /// How many images must be rendered. Several frames can be made from one image.
    std::int64_t images = 0;
    /// How many frames are kept from earlier runs.
    std::int64_t kept = 0;
    /// How many frames are copied from an earlier repetition of a loop.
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
        /// Whether to look for frames that can be kept from earlier runs.
        bool scans = false;
        /// How many threads the scan of earlier runs' files may use.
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
