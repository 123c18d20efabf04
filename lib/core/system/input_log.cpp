#include "core/system/input_log.hpp"

#include <sys/stat.h>

namespace seedreel {
namespace {

struct InputLog {
    InputStates states;
    std::function<void(const Path&, const FileState&)> listener;
};

InputLog& input_log() {
    static InputLog log;
    return log;
}

} // namespace

FileState FileState::of(const Path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return {};
    }
    return {true, status.st_ino, status.st_size,
            status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

void note_input(const Path& path) {
    InputLog& log = input_log();
    if (path == "-" || log.states.contains(path)) {
        return;
    }
    const FileState state = log.states[path] = FileState::of(path);
    if (log.listener) {
        log.listener(path, state);
    }
}

const InputStates& noted_inputs() { return input_log().states; }

void listen_for_inputs(std::function<void(const Path&, const FileState&)> listener) {
    input_log().listener = std::move(listener);
}

} // namespace seedreel
