#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace seedreel {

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
    /// The share that is done, in percent. The work must be under way.
    [[nodiscard]] std::int64_t percent() const { return 100 * done_ / total_; }
    /// The time that the rest will take at the pace so far; 0 before any work is done.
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
