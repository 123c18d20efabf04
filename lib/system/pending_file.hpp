#pragma once

#include "system/file.hpp"

namespace seedreel {

/// A file that takes its name only when it is committed. It then replaces any old one, whose permissions it
/// keeps. Until then it is a hidden scratch file beside that name. Failures are MachineErrors.
class PendingFile {
public:
    /// Makes missing folders, and writes through a symbolic link.
    explicit PendingFile(const Path& path);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    /// For a library that opens the file itself.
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

/// Throws an InputError if `from` cannot be read.
void copy_whole_file(const Path& from, const Path& to);

/// Throws now the MachineError that writing this file later would.
inline void require_writable(const Path& path) { const PendingFile trial(path); }

} // namespace seedreel
