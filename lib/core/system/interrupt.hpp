#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <exception>

namespace seedreel {

/// Unwinds the work after a signal, so that destructors remove what is unfinished.
class Interrupted : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// The signals that ask a run to stop. Terminals, supervisors and batch schedulers send them.
inline constexpr std::array stop_signals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                         SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

/// The signal that asked the process to stop, or 0. Safe to set in a signal handler.
inline std::atomic<int> stop_signal{0};

/// Long loops call this.
inline void throw_if_interrupted() {
    if (stop_signal.load(std::memory_order_relaxed) != 0) {
        throw Interrupted();
    }
}

} // namespace seedreel
