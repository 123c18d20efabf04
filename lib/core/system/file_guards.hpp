#pragma once

#include "core/system/file.hpp"

#include <functional>
#include <map>

namespace seedreel {

/// The files that a command reads. No output may be one of them, under any name: every command holds each
/// file that it would write or remove to this rule, before it writes any.
class Inputs {
public:
    Inputs() = default;
    explicit Inputs(std::span<const Path> files);

    /// "-" is whatever file standard input comes from. A path that leads nowhere adds nothing.
    void add(const Path& file);

    [[nodiscard]] bool holds(const Path& path) const;
    [[nodiscard]] std::vector<Path> paths() const;

    /// Throws an InputError if the output is one of them, or is a folder.
    void require_apart(const Path& output) const;
    /// The same for all that a command may write or remove in a folder, which is those names that `is_own`
    /// accepts.
    void require_apart(const Path& folder, const std::function<bool(const std::string&)>& is_own) const;

private:
    std::map<FileId, Path> files_;
};

/// Whether the path is in that folder or below it.
bool lies_in(const Path& path, const Path& folder);

/// Keeps other runs away from an output, under any of its names. The lock is on a scratch file beside the
/// output, and the kernel drops it when its process dies.
class OutputLock {
public:
    /// Runs with the same `group` may write the output together; group 0 shares it with none.
    /// Throws MachineError if another run holds it.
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
