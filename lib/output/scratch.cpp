#include "output/scratch.hpp"

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>
#include <random>
#include <set>

namespace seedreel {
namespace {

namespace fs = std::filesystem;

Path scratch_name(const Path& folder, std::uint64_t number) {
    return folder / fmt::format(".seedreel-{}.tmp", hash_hex(number));
}

/// A length of 0 reaches to the end of any file.
flock byte_range(short type, off_t start, off_t length) {
    flock range{};
    range.l_type = type;
    range.l_start = start;
    range.l_len = length;
    return range;
}

enum class Locked : std::uint8_t { yes, busy, unsupported };

Locked lock(const Descriptor& file, flock range) {
    if (fcntl(file.number(), F_OFD_SETLK, &range) == 0) {
        return Locked::yes;
    }
    return errno == EAGAIN || errno == EACCES ? Locked::busy : Locked::unsupported;
}

Locked lock_whole(const Descriptor& file) { return lock(file, byte_range(F_WRLCK, 0, 0)); }

bool held_by_another(const Descriptor& file, off_t start, off_t length) {
    flock range = byte_range(F_WRLCK, start, length);
    return fcntl(file.number(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

/// Another run may have removed the file between this one's opening and locking it.
bool still_named(const Descriptor& file, const Path& path) {
    struct stat open{};
    struct stat named{};
    return fstat(file.number(), &open) == 0 && stat(path.c_str(), &named) == 0 && open.st_ino == named.st_ino;
}

void remove_if_unused(const Descriptor& file, const Path& path) {
    if (file && lock_whole(file) == Locked::yes && still_named(file, path)) {
        unlink(path.c_str());
    }
}

void clear_leftovers(const Path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        if (name.starts_with(".seedreel-") && name.ends_with(".tmp")) {
            remove_if_unused(Descriptor(open(entry->path().c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW)),
                             entry->path());
        }
    }
}

} // namespace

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

PendingFile::PendingFile(const Path& path) : path_(path), target_(path) {
    if (std::error_code error; fs::is_symlink(path, error)) {
        target_ = resolved(path);
    }
    if (std::error_code error; fs::exists(target_, error) && !fs::is_regular_file(target_, error)) {
        throw MachineError(
            fmt::format("cannot write {}: it is a folder or a device", in_quotes(path.string())));
    }
    make_folder(folder_of(target_));
    thread_local std::mt19937_64 names(std::uint64_t{std::random_device()()} << 32U | std::random_device()());
    while (!descriptor_ || lock_whole(descriptor_) == Locked::busy || !still_named(descriptor_, scratch_)) {
        scratch_ = scratch_name(folder_of(target_), names());
        descriptor_ = Descriptor(open(scratch_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!descriptor_) {
            fail_to_write(path_);
        }
    }
}

PendingFile::~PendingFile() {
    if (!scratch_.empty()) {
        unlink(scratch_.c_str());
    }
}

void PendingFile::write(std::string_view bytes) { write_all(descriptor_.number(), bytes, path_); }

void PendingFile::sync() {
    if (fdatasync(descriptor_.number()) != 0 && errno != EINVAL) {
        fail_to_write(path_);
    }
}

void PendingFile::commit() {
    // A network file system may report a full disk only on closing. Closing a copy keeps the lock.
    if (close(dup(descriptor_.number())) != 0 || rename(scratch_.c_str(), target_.c_str()) != 0) {
        fail_to_write(path_);
    }
    scratch_.clear();
}

void write_file(const Path& path, std::string_view bytes) {
    PendingFile file(path);
    file.write(bytes);
    file.commit();
}

OutputLock::OutputLock(const Path& output, std::uint64_t party)
    : path_(scratch_name(folder_of(output), hash_text(output.filename().string()))) {
    make_folder(folder_of(output));
    // Each party holds one byte of the file, and then looks for holders of any other.
    const auto byte = static_cast<off_t>(party >> 2U) + 1;
    // A run that is leaving or clearing leftovers holds the whole file for a moment.
    for (int tries = 0; tries < 10;) {
        descriptor_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
        if (!descriptor_) {
            fail_to_write(output);
        }
        const Locked locked =
            party == 0 ? lock_whole(descriptor_) : lock(descriptor_, byte_range(F_RDLCK, byte, 1));
        if (locked == Locked::busy || held_by_another(descriptor_, 0, byte) ||
            held_by_another(descriptor_, byte + 1, 0)) {
            descriptor_ = Descriptor();
            usleep(10'000);
            ++tries;
        } else if (still_named(descriptor_, path_)) {
            return;
        }
    }
    throw MachineError(fmt::format("another run is writing {}; wait for it or choose another output",
                                   in_quotes(output.string())));
}

OutputLock::~OutputLock() {
    if (descriptor_) {
        // Letting go first means that of two runs leaving at once, one finds the file unused.
        if (lock(descriptor_, byte_range(F_UNLCK, 0, 0)) == Locked::unsupported) {
            unlink(path_.c_str());
        }
        remove_if_unused(descriptor_, path_);
    }
}

} // namespace seedreel
