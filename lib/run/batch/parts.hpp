#pragma once

// The folder OUT.parts/, where a video's finished segments wait to be joined.

#include "run/batch/video_record.hpp"
#include "run/workers/progress_counts.hpp"

#include <map>

namespace seedreel {

Path parts_folder(const Path& video);
Path segment_path(const Path& video, std::int64_t index);
/// Whether a file of this name in that folder may be written or removed.
bool is_part_name(const std::string& name);

/// The files that wait beside the segments: copies of the sound, and long recipes.
std::vector<Path> side_files(const Path& video);

/// Lists the segments by index.
std::map<std::int64_t, Path> find_segments(const Path& video);

/// Checks the segments, writes the video, and then removes them. Returns how many frames it has.
/// One InputError names every segment that is missing, damaged or foreign. The caller holds the lock.
/// If an earlier join was killed while it was removing them, this finishes that.
/// `sound` is the video's sound, if the caller has already started to encode it.
std::int64_t join_segments(const Path& video, Kinds kinds, ProgressCounts& counts,
                           std::shared_ptr<SoundEncoder> sound = nullptr);

/// Removes the segments from index `first` on. From 0, it also removes the folder if nothing else is in it.
void remove_parts(const Path& video, std::int64_t first = 0);

} // namespace seedreel
