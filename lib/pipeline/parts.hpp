#pragma once

// The folder OUT.parts/, where a video's finished segments wait to be joined.

#include "output/segment_file.hpp"
#include "output/video_file.hpp"
#include "pipeline/plan.hpp"

#include <map>

namespace seedreel {

/// What all the segments of one video have in common. Each stores it with its own index, as TOML.
struct VideoRecord {
    Value recipe;
    VideoSettings settings;
    /// As `Selection::text` gives them.
    std::string frames;
    std::int64_t frame_count = 1;
    std::int64_t segment_frames = 1;

    static VideoRecord of(const Plan& plan, const Output& output, const Scene& scene);
    /// Returns the record and the segment's index. Throws InputError.
    static std::pair<VideoRecord, std::int64_t> read(std::string_view text, const std::string& name);

    [[nodiscard]] std::string text(std::int64_t index) const;
    [[nodiscard]] VideoNotes notes() const;
    [[nodiscard]] std::int64_t segment_count() const {
        return (frame_count + segment_frames - 1) / segment_frames;
    }
    [[nodiscard]] std::int64_t frames_in(std::int64_t index) const {
        return std::min(segment_frames, frame_count - index * segment_frames);
    }
};

/// The first key at which two videos differ, or empty. Throws an InputError at `name` if `there` is not TOML.
std::string first_difference(const VideoNotes& there, const VideoNotes& here, const std::string& name);

Path parts_folder(const Path& video);
Path segment_path(const Path& video, std::int64_t index);
/// By index.
std::map<std::int64_t, Path> find_segments(const Path& video);

/// A segment that was read to its end and holds what its name and record say.
struct Segment {
    VideoRecord record;
    SegmentSummary summary;

    /// Throws InputError.
    static Segment read(const Path& path, std::int64_t index);
};

/// Checks the segments, writes the video, and then removes them. Returns how many frames it has.
/// One InputError names every segment that is missing, damaged or foreign. The caller holds the lock.
std::int64_t join_segments(const Path& video);

/// Removes the segments from index `first` on. From 0, it also removes the folder if nothing else is in it.
void remove_parts(const Path& video, std::int64_t first = 0);

} // namespace seedreel
