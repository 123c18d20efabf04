#include "command.hpp"
#include "console.hpp"
#include "core/interrupt.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace seedreel::app {
namespace {

void handle(int signal, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    sigaction(signal, &action, nullptr);
}

void prepare_process() {
    // Without SA_RESTART, so that a read from a silent pipe ends too.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // Under nohup, a hangup stays ignored.
        if (std::signal(signal, SIG_IGN) != SIG_IGN || signal != SIGHUP) {
            handle(signal, [](int number) { stop_signal = number; });
        }
    }
    // These then come back as errors from write.
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
    // A parent may have left this ignored, and then a child's id could be reused before it is waited for.
    handle(SIGCHLD, SIG_DFL);
    // If a standard stream is closed, an output file must not take its number and receive messages.
    for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
    // SVT-AV1 writes its own banner otherwise.
    setenv("SVT_LOG", "0", 0);
}

int fail(const char* message) {
    print_diagnostics({{"", message}}, "error");
    return machine_failed;
}

int run(const Words& words) {
    try {
        return run_command_line(words);
    } catch (const InputError& error) {
        print_diagnostics(error.diagnostics(), "error");
        return bad_input;
    } catch (const Interrupted&) {
        if (stop_signal != SIGPIPE) {
            print_message("seedreel: interrupted\n");
        }
        return 128 + stop_signal;
    } catch (const std::bad_alloc&) {
        return fail("out of memory; try a smaller size or --jobs 1");
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}

} // namespace
} // namespace seedreel::app

int main(int count, char** words) {
    seedreel::app::prepare_process();
    return seedreel::app::run({words + std::min(count, 1), words + count});
}
