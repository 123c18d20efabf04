#pragma once

// The folder OUT.parts/, where a video's finished segments wait to be joined.

#include "batch/video_record.hpp"
#include "formats/video/segment_file.hpp"

#include <map>

namespace seedreel {

Path parts_folder(const Path& video);
Path segment_path(const Path& video, std::int64_t index);
/// Whether a file of this name in that folder may be written or removed.
bool is_part_name(const std::string& name);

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
/// If an earlier join was killed while it was removing them, this finishes that.
std::int64_t join_segments(const Path& video, Kinds kinds);

/// Removes the segments from index `first` on. From 0, it also removes the folder if nothing else is in it.
void remove_parts(const Path& video, std::int64_t first = 0);

} // namespace seedreel
