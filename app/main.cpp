#include "command.hpp"
#include "console.hpp"
#include "core/system/interrupt.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace seedreel::app {
namespace {

/// Whether the terminal sent the stop signal, as it does for Ctrl-C.
std::atomic<bool> stopped_by_terminal = false;

void note_stop_signal(int signal, siginfo_t* sender, void* /*context*/) {
    stopped_by_terminal = sender->si_code == SI_KERNEL && (signal == SIGINT || signal == SIGQUIT);
    stop_signal = signal;
}

void handle(int signal, void (*handler)(int)) { static_cast<void>(std::signal(signal, handler)); }

void prepare_process() {
    for (const int signal : stop_signals) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        // A signal that the parent ignores, as nohup ignores SIGHUP, stays ignored. SIGINT and SIGTERM always
        // stop the run.
        if (action.sa_handler != SIG_IGN || signal == SIGINT || signal == SIGTERM) {
            // SA_RESTART is not set, so that the signal also interrupts a read from a silent pipe.
            action.sa_flags = SA_SIGINFO;
            action.sa_sigaction = note_stop_signal;
            sigaction(signal, &action, nullptr);
        }
    }
    // With these signals ignored, a closed pipe or a file size limit makes `write` return an error.
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
    // The parent may have left SIGCHLD ignored, and then a child's id could be reused before it is waited
    // for.
    handle(SIGCHLD, SIG_DFL);
    // If a standard stream is closed, an output file must not take its number and receive messages.
    for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
    // SVT-AV1 prints a banner unless its log level is limited to errors.
    setenv("SVT_LOG", "1", 0);
}

int run(const Words& words) {
    try {
        return run_command_line(words);
    } catch (const Interrupted&) {
        if (stop_signal != SIGPIPE) {
            print_message("seedreel: interrupted\n");
        }
        return 128 + stop_signal;
    } catch (const std::exception& error) {
        return report_failure(error, std::ranges::find(words, "--json") < std::ranges::find(words, "--"));
    }
}

/// Raises the stop signal again with its default action, if the terminal sent it. A shell continues its loop
/// or script after Ctrl-C unless the program died of that signal.
void die_if_stopped_by_terminal() {
    if (stopped_by_terminal) {
        handle(stop_signal, SIG_DFL);
        static_cast<void>(std::raise(stop_signal));
    }
}

} // namespace
} // namespace seedreel::app

int main(int count, char** words) {
    seedreel::app::prepare_process();
    const int status = seedreel::app::run({words + std::min(count, 1), words + count});
    seedreel::app::die_if_stopped_by_terminal();
    return status;
}
