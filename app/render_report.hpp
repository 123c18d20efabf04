#pragma once

#include "command.hpp"
#include "run/batch/run.hpp"
#include "run/workers/progress_counts.hpp"

#include <chrono>
#include <condition_variable>
#include <thread>

namespace seedreel::app {

/// In the order of `--progress`.
enum class ProgressStyle : std::uint8_t { automatic, plain, json, none };

/// Shows the counts on standard error for as long as it lives: a bar on a terminal, else a line now and then.
class Progress {
public:
    Progress(ProgressStyle style, const ProgressCounts& counts);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

private:
    void show() const;

    ProgressStyle style_;
    const ProgressCounts& counts_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::mutex mutex_;
    std::condition_variable ending_;
    bool has_ended_ = false;
    std::thread thread_;
};

// What `render` says about a run.

/// For `--dry-run`: the scene, the outputs, and what they will take.
void print_estimate(const Batch& batch, WorkerPool& workers, bool json);

void print_outcome(const Batch& batch, const WorkerPool& workers, const ProgressCounts& counts,
                   std::span<const Redone> redone, const Arguments& arguments);

} // namespace seedreel::app
