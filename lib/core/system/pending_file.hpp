#pragma once

#include "core/system/file.hpp"

namespace seedreel {

// Scratch files are hidden files beside an output, which a run removes unless it is killed:
//
//     .seedreel-MACHINE-PROCESS-NUMBER.tmp   an output that is still being written
//     .seedreel-HASH.tmp                     an OutputLock, or release 1's unfinished output
//
// The first kind names its owner instead of being locked. On cluster file systems another node may not see
// a lock, and on SMB a lock would stop libav from writing the file.

/// Returns a path for a scratch file in `folder` that no other run will use.
Path new_scratch_path(const Path& folder);
Path lock_file_path(const Path& output);
bool is_scratch_name(const std::string& name);

/// Makes the folder if it is missing, and clears what killed runs left in it. Another machine's scratch
/// file is only cleared when nothing has been written to it for a day. Throws MachineError.
void make_folder(const Path& folder);

/// A file that takes its name only when it is committed. It then replaces any old one, whose permissions it
/// keeps. Until then it is a hidden scratch file beside that name. Failures are MachineErrors.
class PendingFile {
public:
    /// Creates the scratch file for `path`, and any missing folders. If `path` is a symbolic link, its target
    /// will be replaced.
    explicit PendingFile(const Path& path);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    /// Returns the scratch file's path, for a library that opens the file itself.
    [[nodiscard]] const Path& scratch_path() const { return scratch_; }
    void write(std::string_view bytes);
    void overwrite(std::int64_t offset, std::string_view bytes);
    /// Waits until the bytes are on the disk, so that they outlast a power cut.
    void sync();
    void commit();

private:
    Path path_;
    Path target_;
    Path scratch_;
    Descriptor descriptor_;
};

void write_file(const Path& path, std::string_view bytes);

/// Copies a file, so that `to` appears only when it is complete. Throws an InputError if `from` cannot be
/// read.
void copy_whole_file(const Path& from, const Path& to);

/// Checks early that a file can be written, and throws the MachineError that writing it later would throw.
inline void require_writable(const Path& path) { const PendingFile trial(path); }

} // namespace seedreel
