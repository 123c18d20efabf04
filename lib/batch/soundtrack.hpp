#pragma once

// A video's sound is encoded once, when its segments are joined, so no join can be heard. Until then a copy
// of the track waits among the segments.

#include "batch/video_record.hpp"
#include "params/asset.hpp"

namespace seedreel {

Path kept_sound_path(const Path& video, std::size_t track);
/// Whether that could give a file this name.
bool is_kept_sound_name(const std::string& name);
/// Those that a video has now.
std::vector<Path> kept_sounds(const Path& video);

/// Copies the track there, unless it is there already. Throws a MachineError if it is no longer what was
/// checked.
void keep_sound(const Asset& audio, const Path& copy);

/// What `count` frames of a scene sound like, from frame `first` on. Without that, they are not one range,
/// and are silent.
Soundtrack soundtrack_of(const Settings& settings, const Encoding& encoding,
                         std::optional<std::int64_t> first, std::int64_t count);

/// What the video that the record describes should sound like. Throws an InputError if the copy of its track
/// is missing or damaged.
Soundtrack soundtrack_for(const VideoRecord& record, const Path& video, Kinds kinds);

} // namespace seedreel
