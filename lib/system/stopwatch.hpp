#pragma once

#include "system/shared_memory.hpp"

#include <array>
#include <atomic>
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

    /// From now on, children of this process add to its totals.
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

} // namespace seedreel
