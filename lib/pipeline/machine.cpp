#include "pipeline/machine.hpp"

#include "core/math.hpp"
#include "core/text.hpp"

#include <sched.h>
#include <unistd.h>

#include <fstream>
#include <limits>

namespace seedreel {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// A file's `index`th number. "max", -1 and a missing file all mean no limit.
double limit_in(const Path& path, int index = 0) {
    std::ifstream file(path);
    double number = 0;
    for (int i = 0; i <= index; ++i) {
        file >> number;
    }
    return file && number > 0 ? number : unlimited;
}

double share(double quota, double period) { return period == unlimited ? unlimited : quota / period; }

const CgroupLimits& own_limits() {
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
        // A limit on any group above this one binds it too. Version 2 has no controller in the path.
        for (Path group = Path(fields[2]).relative_path();; group = group.parent_path()) {
            const Path folder = mount / fields[1] / group;
            limits.cores = std::min(
                {limits.cores, share(limit_in(folder / "cpu.max"), limit_in(folder / "cpu.max", 1)),
                 share(limit_in(folder / "cpu.cfs_quota_us"), limit_in(folder / "cpu.cfs_period_us"))});
            limits.memory = std::min(
                {limits.memory, limit_in(folder / "memory.max"), limit_in(folder / "memory.limit_in_bytes")});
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
    return std::max(ceil_to_int(std::min(static_cast<double>(cores), own_limits().cores)), 1);
}

double available_memory() {
    return std::min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
                    own_limits().memory);
}

void lower_priority() {
    // On Linux it acts on the thread alone. A refusal only costs a little speed.
    [[maybe_unused]] const int niceness = nice(3);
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
