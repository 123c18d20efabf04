// These functions manage the folder OUT.parts/, where a video's finished segments wait to be joined.
#pragma once

#include "run/batch/video_record.hpp"
#include "run/workers/progress_counts.hpp"

#include <map>

namespace seedreel {

Path parts_folder(const Path& video);
Path segment_path(const Path& video, std::int64_t index);
/// Returns whether seedreel may write or remove a file of this name in a video's OUT.parts/ folder.
bool is_part_name(const std::string& name);

/// Lists the files in a video's OUT.parts/ folder that accompany the segments: copies of the sound, and long
/// recipes.
std::vector<Path> side_files(const Path& video);

/// Returns the paths of the segment files in a video's OUT.parts/ folder, keyed by segment index.
std::map<std::int64_t, Path> find_segments(const Path& video);

/// Checks a video's segments, joins them into the video file, and removes them. Returns the video's frame
/// count. Throws one InputError that names every segment that is missing, damaged or from another video. If
/// an earlier join was killed while it was removing the segments, this finishes the removal. The caller must
/// hold the video's lock. `sound` is the video's sound, if the caller has already started to encode it.
std::int64_t join_segments(const Path& video, Kinds kinds, ProgressCounts& counts,
                           std::shared_ptr<SoundEncoder> sound = nullptr);

/// Removes a video's segments from index `first` on. If `first` is 0, it also removes the accompanying files,
/// and then the OUT.parts/ folder if that is empty.
void remove_parts(const Path& video, std::int64_t first = 0);

} // namespace seedreel
