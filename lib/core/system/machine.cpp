#include "core/system/machine.hpp"

#include "core/base/math.hpp"
#include "core/base/text.hpp"

#include <sched.h>
#include <unistd.h>

#include <ctime>
#include <fmt/format.h>
#include <fstream>
#include <limits>
#include <mutex>
#include <sys/resource.h>
#include <thread>
#include <vector>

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
    CgroupLimits limits{unlimited, unlimited};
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

double address_space_limit() {
    double least = unlimited;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            least = std::min(least, static_cast<double>(limit.rlim_cur));
        }
    }
    return least;
}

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

/// A sentence about the limit on processes, if this one cannot start as many threads as an encoder needs.
std::string process_limit_advice() {
    constexpr std::size_t ample = 48;
    std::mutex gate;
    std::vector<std::thread> threads;
    try {
        // They all wait here, so that they count at once.
        const std::scoped_lock closed(gate);
        while (threads.size() < ample) {
            threads.emplace_back([&gate] { const std::scoped_lock passed(gate); });
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the count shows it
    }
    std::ranges::for_each(threads, &std::thread::join);
    return threads.size() == ample
               ? ""
               : fmt::format("a limit on processes lets this one start only {} more threads, which "
                             "may be too few; raise `ulimit -u` or the container's limit on pids, or "
                             "try --jobs 1",
                             threads.size());
}

} // namespace

std::string failure_text(const std::exception& error) {
    const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    const std::string text = is_memory ? "out of memory; try a smaller size or --jobs 1" : error.what();
    // A low limit shows as any failure at all, such as a thread that cannot start.
    const std::string limit =
        address_limit_advice().empty() ? process_limit_advice() : address_limit_advice();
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
