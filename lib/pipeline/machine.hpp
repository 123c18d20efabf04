#pragma once

#include "core/file.hpp"

namespace seedreel {

/// The cores that this process may use, by its affinity and its cgroup's quota.
int available_cores();
/// The bytes of memory that it may use.
double available_memory();
/// The most that it has held so far, in bytes.
std::int64_t peak_memory();

/// Has this thread, and any that it starts later, take half a share of a busy core.
void lower_priority();

/// The tightest limits on a process, from the text of its /proc/self/cgroup and the cgroup mount.
/// Infinite where there is none.
struct CgroupLimits {
    double cores;
    double memory;

    static CgroupLimits read(std::string_view membership, const Path& mount);
};

} // namespace seedreel
