#pragma once

// The log of the files that this process has looked for as inputs. `--depfile` lists them, and `--watch`
// waits for one to change.

#include "core/system/file.hpp"

#include <functional>
#include <map>

namespace seedreel {

/// What shows whether a file has changed. Saving by a rename changes the inode, and any other saving changes
/// the time.
struct FileState {
    /// Whether the path leads to a plain file. If not, the other members are 0.
    bool exists = false;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t changed_nanoseconds = 0;

    static FileState of(const Path& path);
    friend bool operator==(const FileState&, const FileState&) = default;
};

/// The state that each input had before it was read.
using InputStates = std::map<Path, FileState>;

/// Adds a path to the log, whether or not a file is there. Call it on the main thread, before the file is
/// read.
void note_input(const Path& path);
const InputStates& noted_inputs();
/// Has `listener` called for each path that is added from now on.
void listen_for_inputs(std::function<void(const Path&, const FileState&)> listener);

} // namespace seedreel
