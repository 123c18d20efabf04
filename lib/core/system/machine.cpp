#include "core/system/machine.hpp"

#include "core/base/math.hpp"
#include "core/base/text.hpp"

#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <fmt/format.h>
#include <fstream>
#include <limits>
#include <sys/resource.h>
#include <system_error>

namespace seedreel {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Reads a limit from a cgroup file, where it is the number at `index`, counting from 0. Returns infinity for
/// "max", -1 or a missing file, which all mean no limit.
double limit_in(const Path& path, int index = 0) {
    std::ifstream file(path);
    double number = 0;
    for (int i = 0; i <= index; ++i) {
        file >> number;
    }
    return file && number > 0 ? number : unlimited;
}

/// Returns this process's soft limit on a resource, or infinity if it has none.
double soft_limit(int resource) {
    rlimit limit{};
    const bool is_limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? static_cast<double>(limit.rlim_cur) : unlimited;
}

double cores_in(double quota, double period) { return period == unlimited ? unlimited : quota / period; }

const CgroupLimits& cgroup_limits() {
    static const CgroupLimits limits = [] {
        std::ifstream file("/proc/self/cgroup");
        std::string membership;
        std::getline(file, membership, '\0');
        return CgroupLimits::read(membership, "/sys/fs/cgroup");
    }();
    return limits;
}

} // namespace

CgroupLimits CgroupLimits::read(std::string_view membership, const Path& mount) {
    CgroupLimits limits{unlimited, unlimited, unlimited};
    for (const std::string_view line : split(membership, '\n')) {
        const auto fields = split(line, ':');
        if (fields.size() < 3) {
            continue;
        }
        // A limit on any parent cgroup applies too. In cgroup version 2, the path has no controller.
        for (Path group = Path(fields[2]).relative_path();; group = group.parent_path()) {
            const Path folder = mount / fields[1] / group;
            limits.cores = std::min(
                {limits.cores, cores_in(limit_in(folder / "cpu.max"), limit_in(folder / "cpu.max", 1)),
                 cores_in(limit_in(folder / "cpu.cfs_quota_us"), limit_in(folder / "cpu.cfs_period_us"))});
            limits.memory =
                std::min({limits.memory, limit_in(folder / "memory.max"), limit_in(folder / "memory.high"),
                          limit_in(folder / "memory.limit_in_bytes")});
            limits.processes = std::min(limits.processes, limit_in(folder / "pids.max"));
            if (group.empty()) {
                break;
            }
        }
    }
    return limits;
}

int available_cores() {
    cpu_set_t set;
    const long cores =
        sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    return std::max(ceil_to_int(std::min(static_cast<double>(cores), cgroup_limits().cores)), 1);
}

double available_memory() {
    return std::min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
                    cgroup_limits().memory);
}

double address_space_limit() { return std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)); }

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::string address_limit_advice() {
    // Mesa and libav map about 0.6 GiB between them, and each thread reserves more.
    constexpr rlim_t ample = rlim_t{4} << 30U;
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur >= ample) {
        return {};
    }
    return fmt::format(
        "`ulimit -v` limits this process's memory to {} MiB, which may be too little; raise it",
        limit.rlim_cur >> 20U);
}

namespace {

/// Returns advice to raise the limit on processes if that may have caused a failure with this message, and
/// otherwise an empty string.
std::string process_limit_advice(std::string_view failure) {
    // Both limits count threads. A run needs dozens, and shares the limit with other processes.
    constexpr double ample = 256;
    const bool is_low = std::min(soft_limit(RLIMIT_NPROC), cgroup_limits().processes) < ample;
    // fork and pthread_create fail with EAGAIN at a limit of any size, but x264 does not pass that on.
    const bool is_refused = failure.find(std::generic_category().message(EAGAIN)) != std::string_view::npos;
    if (!is_low && !is_refused) {
        return {};
    }
    return "a limit on processes may allow too few threads; raise `ulimit -u` or the container's limit on "
           "pids, or try --jobs 1";
}

} // namespace

std::string failure_text(const std::exception& error) {
    const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    const std::string text = is_memory ? "out of memory; try a smaller size or --jobs 1" : error.what();
    // A low limit shows as any failure at all, such as a thread that cannot start.
    const std::string limit =
        address_limit_advice().empty() ? process_limit_advice(text) : address_limit_advice();
    const bool is_explained =
        text.find("ulimit") != std::string::npos || text.find("apt install") != std::string::npos;
    return limit.empty() || is_explained ? text : fmt::format("{}\n    {}", text, limit);
}

std::int64_t peak_memory() {
    // getrusage would count the peak of the program that started this one.
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    std::int64_t kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024;
}

} // namespace seedreel
