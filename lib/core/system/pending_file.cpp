#include "core/system/pending_file.hpp"

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "core/system/file_guards.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace seedreel {
namespace {

namespace fs = std::filesystem;

/// Returns a name that is the same for all processes that can see each other's process ids, because they
/// share a host, a boot and a container.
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

namespace {

/// Gives `file` the owner, the access control list and the mode of `old_file`, as far as this user and this
/// file system allow.
void inherit_permissions(const Path& old_file, const Descriptor& file) {
    struct stat old{};
    if (stat(old_file.c_str(), &old) != 0) {
        return;
    }
    if (fchown(file.number(), old.st_uid, old.st_gid) != 0) {
        [[maybe_unused]] const int group_only = fchown(file.number(), static_cast<uid_t>(-1), old.st_gid);
    }
    constexpr const char* access_list = "system.posix_acl_access";
    std::array<char, 4096> entries{};
    if (const ssize_t size = getxattr(old_file.c_str(), access_list, entries.data(), entries.size());
        size > 0) {
        fsetxattr(file.number(), access_list, entries.data(), static_cast<std::size_t>(size), 0);
    }
    fchmod(file.number(), old.st_mode & 0777U);
}

} // namespace

PendingFile::PendingFile(const Path& path) : path_(path), target_(path) {
    if (std::error_code error; std::filesystem::is_symlink(path, error)) {
        target_ = resolved(path);
    }
    make_folder(folder_of(target_));
    struct stat old{};
    const bool replaces = stat(target_.c_str(), &old) == 0;
    if (!replaces && errno != ENOENT) {
        fail_to_write(path_);
    }
    if (replaces && !S_ISREG(old.st_mode)) {
        throw MachineError(
            fmt::format("cannot write {}: it is a folder or a device", in_quotes(path.string())));
    }
    scratch_ = new_scratch_path(folder_of(target_));
    // The old file may be private, so its replacement is private until it inherits the permissions.
    descriptor_ =
        Descriptor(open(scratch_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
    if (!descriptor_) {
        fail_to_write(path_);
    }
}

PendingFile::~PendingFile() {
    if (!scratch_.empty()) {
        unlink(scratch_.c_str());
    }
}

void PendingFile::write(std::string_view bytes) { write_all(descriptor_.number(), bytes, path_); }

void PendingFile::overwrite(std::int64_t offset, std::string_view bytes) {
    if (lseek(descriptor_.number(), offset, SEEK_SET) < 0) {
        fail_to_write(path_);
    }
    write(bytes);
}

void PendingFile::sync() {
    if (fdatasync(descriptor_.number()) != 0 && errno != EINVAL) {
        fail_to_write(path_);
    }
}

void PendingFile::commit() {
    inherit_permissions(target_, descriptor_);
    // A network file system may report a full disk only on closing.
    if (close(descriptor_.release()) != 0 || rename(scratch_.c_str(), target_.c_str()) != 0) {
        fail_to_write(path_);
    }
    scratch_.clear();
}

void copy_whole_file(const Path& from, const Path& to) {
    InputFile source(from);
    PendingFile copy(to);
    for (std::string bytes; !(bytes = source.read(std::size_t{1} << 20U)).empty();) {
        copy.write(bytes);
    }
    copy.sync();
    copy.commit();
}

void write_file(const Path& path, std::string_view bytes) {
    PendingFile file(path);
    file.write(bytes);
    file.commit();
}

} // namespace seedreel
