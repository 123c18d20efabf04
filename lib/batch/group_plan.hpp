#pragma once

#include "batch/job_groups.hpp"
#include "batch/seed_job.hpp"

#include <deque>

namespace seedreel {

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
