#pragma once

#include "formats/audio/mp3_frames.hpp"
#include "formats/video/libav.hpp"
#include "system/file_bytes.hpp"

#include <map>

namespace seedreel {

/// Gives libav some stretches of a file, as if they were all of it.
class Splice {
public:
    Splice(const Path& path, const std::vector<Mp3Frames::Stretch>& stretches);
    Splice(const Splice&) = delete;
    Splice& operator=(const Splice&) = delete;
    ~Splice();

    [[nodiscard]] AVIOContext* bytes() const { return context_; }

private:
    static int read(void* self, std::uint8_t* target, int count);
    static std::int64_t seek(void* self, std::int64_t offset, int whence);

    FileBytes file_;
    /// For each stretch, by where it ends in the splice, where it ends in the file.
    std::map<std::uint64_t, std::uint64_t> ends_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
    AVIOContext* context_ = nullptr;
};

} // namespace seedreel
