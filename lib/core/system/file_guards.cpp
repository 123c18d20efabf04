#include "core/system/file_guards.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/system/pending_file.hpp"

#include <algorithm>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

namespace seedreel {

Inputs::Inputs(std::span<const Path> files) {
    for (const Path& file : files) {
        add(file);
    }
}

void Inputs::add(const Path& file) {
    struct stat status{};
    if ((file == "-" ? fstat(STDIN_FILENO, &status) : stat(file.c_str(), &status)) == 0 &&
        S_ISREG(status.st_mode)) {
        files_.try_emplace({status.st_dev, status.st_ino}, file);
    }
}

bool Inputs::holds(const Path& path) const {
    // "new/../scene.toml" leads nowhere until its folders are made.
    const bool turns_back = std::ranges::count(path, Path("..")) > 0;
    const auto id = file_id(turns_back ? resolved(path) : path);
    return id && files_.contains(*id);
}

std::vector<Path> Inputs::paths() const {
    std::vector<Path> all;
    std::ranges::transform(files_, std::back_inserter(all), [](const auto& each) { return each.second; });
    return all;
}

void Inputs::require_apart(const Path& output) const {
    if (std::error_code error; std::filesystem::is_directory(output, error) || !output.has_filename()) {
        throw InputError(output.string(), "this is a folder; name a file");
    }
    if (holds(output)) {
        throw InputError(output.string(),
                         "this output is also an input, which it would replace; choose another name");
    }
}

void Inputs::require_apart(const Path& folder,
                           const std::function<bool(const std::string&)>& is_output) const {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(resolved(folder), error), end; !error && entry != end;
         entry.increment(error)) {
        if (const Path name = entry->path().filename(); is_output(name) && holds(entry->path())) {
            require_apart(folder / name);
        }
    }
}

bool lies_in(const Path& path, const Path& folder) {
    return (resolved(path) / "").native().starts_with((resolved(folder) / "").native());
}

namespace {

/// Describes a range of bytes to lock with fcntl. A length of 0 reaches to the end of any file.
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

/// Returns whether `path` still leads to the open file. Another run may have removed the file after this run
/// opened it and before this run locked it.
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

} // namespace

void remove_unless_locked(const Path& path) {
    remove_if_unused(Descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW)), path);
}

OutputLock::OutputLock(const Path& output, std::uint64_t group) : path_(lock_file_path(resolved(output))) {
    std::error_code error;
    make_folder(folder_of(std::filesystem::is_symlink(output, error) ? path_ : output));
    // Each group of runs locks one byte of the file, and then checks that no other byte is locked.
    const auto byte = static_cast<off_t>(group >> 2U) + 1;
    // A run that is leaving or clearing leftovers holds the whole file for a moment.
    for (int tries = 0; tries < 10;) {
        descriptor_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
        if (!descriptor_) {
            fail_to_write(output);
        }
        const Locked locked =
            group == 0 ? lock_whole(descriptor_) : lock(descriptor_, byte_range(F_RDLCK, byte, 1));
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
        // Unlocking first ensures that when two runs end at once, one of them finds the file unused.
        if (lock(descriptor_, byte_range(F_UNLCK, 0, 0)) == Locked::unsupported) {
            unlink(path_.c_str());
        }
        remove_if_unused(descriptor_, path_);
    }
}

} // namespace seedreel
