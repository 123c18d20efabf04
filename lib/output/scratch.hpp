#pragma once

// Scratch files are hidden files named ".seedreel-*.tmp" beside an output. Each is locked by the runs
// that use it, and the kernel drops a lock when its process dies, so one with no lock is a leftover.

#include "core/file.hpp"

namespace seedreel {

/// A file that takes its name, replacing any old one, only when it is committed. Makes missing folders.
/// Failures are MachineErrors.
class PendingFile {
public:
    explicit PendingFile(const Path& path);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    /// For a library that opens the file itself.
    [[nodiscard]] const Path& scratch_path() const { return scratch_; }
    void write(std::string_view bytes);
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

/// Keeps other runs away from an output of many files.
class OutputLock {
public:
    /// Runs with the same `party` share the output; 0 shares it with none.
    /// Throws MachineError if another run holds it.
    OutputLock(const Path& output, std::uint64_t party);
    OutputLock(OutputLock&&) = default;
    OutputLock& operator=(OutputLock&&) = delete;
    ~OutputLock();

private:
    Path path_;
    Descriptor descriptor_;
};

void make_folder(const Path& folder);

} // namespace seedreel
