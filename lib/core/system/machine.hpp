#pragma once

#include "core/system/file.hpp"

namespace seedreel {

/// The cores that this process may use, by its affinity and its cgroup's quota.
int available_cores();
/// The bytes of memory that it may use.
double available_memory();
/// The bytes of address space that `ulimit -v` or `ulimit -d` allows a process; infinite if neither is set.
double address_space_limit();
/// The most that it has held so far, in bytes.
std::int64_t peak_memory();

/// The processor time that all its threads have used so far.
double processor_seconds();
/// A sentence about `ulimit -v` if that is low enough to make things fail; else empty.
std::string address_limit_advice();

/// What to tell the user about an exception that is no fault of their input.
std::string failure_text(const std::exception& error);

/// The tightest limits on a process, from the text of its /proc/self/cgroup and the cgroup mount.
/// Infinite where there is none.
struct CgroupLimits {
    double cores;
    double memory;

    static CgroupLimits read(std::string_view membership, const Path& mount);
};

} // namespace seedreel
