#pragma once

#include "command.hpp"
#include "run/batch/run.hpp"
#include "run/workers/progress_counts.hpp"

#include <chrono>
#include <condition_variable>
#include <thread>

namespace seedreel::app {

/// The styles of progress display. Their order must match the list of `--progress` values in `progress_from`.
enum class ProgressStyle : std::uint8_t { automatic, plain, json, none };

/// Shows a run's progress on standard error for as long as the object lives. The default style is a bar on a
/// terminal, and otherwise a line every few seconds.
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

/// Prints the result of `--dry-run`: the scene, the outputs, and estimates of their sizes and the time
/// needed.
void print_estimate(const Batch& batch, WorkerPool& workers, bool json);

/// Prints what a finished `render` wrote, kept and redid, as text or with `--json` as JSON.
void print_outcome(const Batch& batch, const WorkerPool& workers, const ProgressCounts& counts,
                   std::span<const Redone> redone, const Arguments& arguments);

} // namespace seedreel::app
