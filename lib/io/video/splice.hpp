#pragma once

#include "core/system/file.hpp"
#include "io/video/libav.hpp"

#include <map>

namespace seedreel {

/// Gives libav some stretches of files, as if they were one file.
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

    /// By where each ends in the splice.
    std::map<std::uint64_t, FileStretch> stretches_;
    /// The file that was read last.
    Path open_path_;
    std::optional<FileBytes> file_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
    AVIOContext* context_ = nullptr;
};

} // namespace seedreel
