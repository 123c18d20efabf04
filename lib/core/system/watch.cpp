#include "core/system/watch.hpp"

#include "core/system/child_process.hpp"
#include "core/system/input_log.hpp"
#include "core/system/interrupt.hpp"

#include <poll.h>

#include <climits>

namespace seedreel {
namespace {

/// The milliseconds between two looks at the files. Polling also works on network and container mounts, where
/// inotify sees nothing.
constexpr int watch_interval = 40;

/// The message by which a child tells of one input.
struct InputNotice {
    std::array<char, PATH_MAX> path{};
    FileState state;
};

/// Brings the states up to date, and returns whether any had changed.
bool refresh_states(InputStates& states) {
    bool has_changed = false;
    for (auto& [path, state] : states) {
        const FileState before = std::exchange(state, FileState::of(path));
        has_changed = has_changed || state != before;
    }
    return has_changed;
}

/// Collects a child's inputs until one of them changes or a stop signal arrives.
InputStates wait_for_change(const Channel& channel) {
    InputStates states;
    pollfd child{channel.descriptor(), POLLIN, 0};
    while (stop_signal == 0) {
        if (poll(&child, 1, watch_interval) <= 0) {
            if (refresh_states(states)) {
                break;
            }
        } else if (InputNotice notice; channel.receive(notice)) {
            states.emplace(notice.path.data(), notice.state);
        } else {
            // The child has ended. With no descriptor, `poll` only waits.
            child.fd = -1;
        }
    }
    return states;
}

} // namespace

void repeat_on_changes(const std::function<void()>& work) {
    const auto work_and_tell = [&work](const Channel& channel) {
        listen_for_inputs([&channel](const Path& path, const FileState& state) {
            InputNotice notice{{}, state};
            path.native().copy(notice.path.data(), notice.path.size() - 1);
            static_cast<void>(channel.send(notice));
        });
        work();
    };
    for (;;) {
        ChildProcess child(work_and_tell, ChildProcess::StopSignals::handled);
        InputStates states = wait_for_change(child.channel());
        child.stop(SIGTERM);
        // Unread notices could block the child, so they are read until it ends.
        for (InputNotice notice; child.channel().receive(notice);) {
        }
        child.wait();
        // An editor saves in several steps, so the next child starts once the files are at rest.
        for (bool is_changing = true; is_changing; is_changing = refresh_states(states)) {
            poll(nullptr, 0, watch_interval);
            throw_if_interrupted();
        }
    }
}

} // namespace seedreel
