#pragma once

#include "core/system/file.hpp"

#include <functional>
#include <map>

namespace seedreel {

/// The set of files that a command reads. No output may be one of them, under any name. Before a command
/// writes anything, it checks each file that it would write or remove against this set.
class Inputs {
public:
    Inputs() = default;
    explicit Inputs(std::span<const Path> files);

    /// Adds a file to the inputs. "-" means the file that standard input comes from. A path that is not a
    /// regular file is ignored.
    void add(const Path& file);

    [[nodiscard]] bool holds(const Path& path) const;
    [[nodiscard]] std::vector<Path> paths() const;

    /// Throws an InputError if `output` is one of the input files, or is a folder.
    void require_apart(const Path& output) const;
    /// Throws an InputError if an input is among the files that a command may write or remove in `folder`.
    /// Those are the files whose names `is_output` accepts.
    void require_apart(const Path& folder, const std::function<bool(const std::string&)>& is_output) const;

private:
    std::map<FileId, Path> files_;
};

/// Returns whether `path` is `folder` or lies anywhere below it, after links are resolved.
bool lies_in(const Path& path, const Path& folder);

/// Keeps other runs away from an output, under any of its names. The lock is on a scratch file beside the
/// output, and the kernel drops it when its process dies.
class OutputLock {
public:
    /// Locks an output. Runs with the same `group` may write the output together, but group 0 is exclusive.
    /// Throws MachineError if another run holds the lock.
    OutputLock(const Path& output, std::uint64_t group);
    OutputLock(OutputLock&&) = default;
    OutputLock& operator=(OutputLock&&) = delete;
    ~OutputLock();

private:
    Path path_;
    Descriptor descriptor_;
};

/// Removes a lock's file if no run holds it.
void remove_unless_locked(const Path& path);

} // namespace seedreel
