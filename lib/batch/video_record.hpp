#pragma once

#include "formats/video/video_file.hpp"
#include "scene/kind.hpp"

namespace seedreel {

/// What all the segments of one video have in common. Each stores it with its own index, as TOML.
struct VideoRecord {
    Value recipe;
    Encoding encoding;
    /// As `Selection::text` gives them.
    std::string frames;
    std::int64_t frame_count = 1;
    std::int64_t segment_frames = 1;

    /// Returns the record and the segment's index. Throws InputError.
    static std::pair<VideoRecord, std::int64_t> read(std::string_view text, const std::string& name);
    [[nodiscard]] std::string text(std::int64_t index) const;
    /// The same facts, as the joined video stores them.
    [[nodiscard]] VideoMetadata metadata() const;
    /// In words, how the metadata of the file at `path` differs from this; empty if it does not.
    /// Throws an InputError if the metadata is not TOML.
    [[nodiscard]] std::string difference_from(const VideoMetadata& stored, Kinds kinds,
                                              const Path& path) const;

    /// As in Selection.
    [[nodiscard]] std::optional<std::int64_t> unbroken_from() const;
    [[nodiscard]] std::int64_t segment_count() const {
        return (frame_count + segment_frames - 1) / segment_frames;
    }
    [[nodiscard]] std::int64_t frames_in(std::int64_t index) const {
        return std::min(segment_frames, frame_count - index * segment_frames);
    }
};

} // namespace seedreel
