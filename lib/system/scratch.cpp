#include "system/scratch.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "system/output_lock.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

namespace seedreel {
namespace {

namespace fs = std::filesystem;

/// The same for all processes that can see each other's ids: one host, one boot, one container.
const std::string& machine_name() {
    static const std::string name = [] {
        std::array<char, 256> host{};
        gethostname(host.data(), host.size() - 1);
        std::string boot;
        std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
        std::error_code error;
        return hash_hex(
            hash_text(host.data() + boot + fs::read_symlink("/proc/self/ns/pid", error).string()));
    }();
    return name;
}

bool is_abandoned(const Path& file, std::string_view machine, std::string_view process) {
    if (machine == machine_name() && is_digits(process) && process.size() < 10) {
        return kill(std::stoi(std::string(process)), 0) != 0 && errno == ESRCH;
    }
    std::error_code error;
    const auto written = fs::last_write_time(file, error);
    return !error && fs::file_time_type::clock::now() - written > std::chrono::hours(24);
}

void clear_leftovers(const Path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        if (!is_scratch_name(name)) {
            continue;
        }
        if (const auto fields = split(name, '-'); fields.size() != 4) {
            remove_unless_locked(entry->path());
        } else if (is_abandoned(entry->path(), fields[1], fields[2])) {
            unlink(entry->path().c_str());
        }
    }
}

} // namespace

Path new_scratch_path(const Path& folder) {
    static std::atomic<std::uint64_t> number = std::random_device()();
    return folder / fmt::format(".seedreel-{}-{}-{}.tmp", machine_name(), getpid(), number++);
}

Path lock_file_path(const Path& output) {
    return folder_of(output) /
           fmt::format(".seedreel-{}.tmp", hash_hex(hash_text(output.filename().string())));
}

bool is_scratch_name(const std::string& name) {
    return name.starts_with(".seedreel-") && name.ends_with(".tmp");
}

void make_folder(const Path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        throw MachineError(
            fmt::format("cannot make the folder {}: {}", in_quotes(folder.string()), error.message()));
    }
    static std::mutex mutex;
    static std::set<Path> cleared;
    const std::scoped_lock guard(mutex);
    if (cleared.insert(folder).second) {
        clear_leftovers(folder);
    }
}

} // namespace seedreel
