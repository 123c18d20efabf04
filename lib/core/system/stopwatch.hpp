#pragma once

#include "core/system/child_process.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <string_view>

namespace seedreel {

enum class Phase : std::uint8_t { setup, simulate, describe, draw, read, convert, compress, hash, compose };

inline constexpr std::array<std::string_view, 9> phase_names{
    "setup", "simulate", "describe", "draw", "read", "convert", "compress", "hash", "compose"};

/// Adds the processor time that this thread spends in its scope to the process's total for a phase.
/// Time on threads that Mesa and the encoders start is in no phase.
class Stopwatch {
public:
    explicit Stopwatch(Phase phase) : total_(totals()[static_cast<std::size_t>(phase)]), start_(now()) {}
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch() { total_ += now() - start_; }

    static double seconds(std::size_t phase) { return static_cast<double>(totals()[phase]) * 1e-9; }

    static void reset() { std::ranges::fill(totals(), 0); }

    /// Creates the shared memory for the totals now, instead of at their first use. Call this before forking,
    /// or each child will add to totals of its own.
    static void share_with_children() { totals(); }

private:
    static std::int64_t now() {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec * 1'000'000'000 + time.tv_nsec;
    }

    using Totals = std::array<std::atomic<std::int64_t>, phase_names.size()>;
    static Totals& totals() {
        static const SharedMemory memory(sizeof(Totals));
        static auto* const shared = new (memory.data()) Totals{};
        return *shared;
    }

    std::atomic<std::int64_t>& total_;
    std::int64_t start_;
};

/// Counts one kind of work, such as encoding sound, so that another thread can show how much is left.
class WorkMeter {
public:
    using Clock = std::chrono::steady_clock;

    /// Adds to the amount of work that is to be done.
    void expect(std::int64_t amount) { total_ += amount; }
    /// Records some work that began at `start` and has just ended.
    void record(std::int64_t amount, Clock::time_point start) {
        ticks_ += (Clock::now() - start).count();
        done_ += amount;
    }

    [[nodiscard]] bool is_under_way() const { return done_ > 0 && done_ < total_; }
    /// Returns the percentage of the work that is done. The work must be under way.
    [[nodiscard]] std::int64_t percent() const { return 100 * done_ / total_; }
    /// Returns the seconds that the remaining work will take at the pace so far, or 0 before any work is
    /// done.
    [[nodiscard]] double seconds_left() const {
        const double spent = std::chrono::duration<double>(Clock::duration(ticks_)).count();
        return is_under_way() ? spent * static_cast<double>(total_ - done_) / static_cast<double>(done_) : 0;
    }

private:
    std::atomic<std::int64_t> total_ = 0;
    std::atomic<std::int64_t> done_ = 0;
    std::atomic<Clock::rep> ticks_ = 0;
};

} // namespace seedreel
