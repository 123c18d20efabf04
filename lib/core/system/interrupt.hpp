#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <exception>

namespace seedreel {

/// The exception that unwinds the stack after a stop signal, so that destructors remove unfinished files.
class Interrupted : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// The signals that ask a run to stop. Terminals, supervisors and batch schedulers send them.
inline constexpr std::array stop_signals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                         SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

/// The signal that asked the process to stop, or 0 if none has. A signal handler may safely set it.
inline std::atomic<int> stop_signal{0};

/// Throws Interrupted if a stop signal has arrived. Long loops must call this regularly.
inline void throw_if_interrupted() {
    if (stop_signal.load(std::memory_order_relaxed) != 0) {
        throw Interrupted();
    }
}

} // namespace seedreel
