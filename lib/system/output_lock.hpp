#pragma once

#include "system/file.hpp"

namespace seedreel {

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
