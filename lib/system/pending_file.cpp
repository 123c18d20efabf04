#include "system/pending_file.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "system/scratch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>

namespace seedreel {
namespace {

/// Copies the owner, the access list and the mode, as far as this user and this file system allow.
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
