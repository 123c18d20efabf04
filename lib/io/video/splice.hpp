#pragma once

#include "core/system/file.hpp"
#include "io/video/libav.hpp"

#include <map>

namespace seedreel {

/// Presents byte ranges of one or more files to libav as if they were a single file.
class Splice {
public:
    explicit Splice(const std::vector<FileStretch>& stretches);
    Splice(const Splice&) = delete;
    Splice& operator=(const Splice&) = delete;
    ~Splice();

    [[nodiscard]] AVIOContext* bytes() const { return context_; }

private:
    static int read(void* self, std::uint8_t* target, int count);
    static std::int64_t seek(void* self, std::int64_t offset, int whence);

    /// The byte ranges, keyed by the offset at which each ends in the joined stream.
    std::map<std::uint64_t, FileStretch> stretches_;
    /// The path of the file that was read last, which `file_` keeps open.
    Path open_path_;
    std::optional<FileBytes> file_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
    AVIOContext* context_ = nullptr;
};

} // namespace seedreel
