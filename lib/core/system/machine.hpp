#pragma once

#include "core/system/file.hpp"

namespace seedreel {

/// Returns the number of cores that this process may use, by its affinity and its cgroup's quota.
int available_cores();
/// Returns the bytes of memory that this process may use, which is the lesser of the physical memory and its
/// cgroup's limit.
double available_memory();
/// Returns the bytes of address space that `ulimit -v` or `ulimit -d` allows a process, or infinity if
/// neither is set.
double address_space_limit();
/// Returns the peak resident memory of this process so far, in bytes.
std::int64_t peak_memory();

/// Returns the processor time that all threads of this process have used so far, in seconds.
double processor_seconds();
/// Returns advice to raise `ulimit -v` if that limit is low enough to cause failures, and otherwise an empty
/// string.
std::string address_limit_advice();

/// Returns the message for an exception that is not caused by the user's input. It adds advice if a low limit
/// on memory or processes may be the cause.
std::string failure_text(const std::exception& error);

/// The tightest limits that cgroups put on a process. A member is infinite if there is no such limit. Memory
/// is in bytes.
struct CgroupLimits {
    double cores;
    double memory;
    /// The most processes and threads that the cgroup may have together, from `pids.max`.
    double processes;

    /// Reads the limits of a process. `membership` is the text of its /proc/self/cgroup, and `mount` is the
    /// folder where cgroups are mounted.
    static CgroupLimits read(std::string_view membership, const Path& mount);
};

} // namespace seedreel
