#pragma once

// A video's sound is encoded in one piece, so that no join between segments can be heard. A copy of each
// track waits among the segments until they are joined.

#include "core/params/asset.hpp"
#include "run/batch/video_record.hpp"

namespace seedreel {

Path kept_sound_path(const Path& video, std::size_t track);
/// Whether that could give a file this name.
bool is_kept_sound_name(const std::string& name);

/// Copies the track there, unless it is there already. Throws a MachineError if it is no longer what was
/// checked.
void keep_sound(const Asset& audio, const Path& copy);

/// Starts to encode the sound of `count` frames of a scene, from frame `first` on. It returns null if they
/// are silent, as frames that are not one range are. If a track's file changes, the encoding ends in a
/// MachineError.
std::shared_ptr<SoundEncoder> start_soundtrack(const Settings& settings, const Encoding& encoding,
                                               std::optional<std::int64_t> first, std::int64_t count,
                                               WorkMeter& meter);

/// Starts to encode a segmented video's sound from the copies among its segments. Throws an InputError if a
/// copy is missing or damaged.
std::shared_ptr<SoundEncoder> start_kept_soundtrack(Settings settings, const VideoRecord& record,
                                                    const Path& video, WorkMeter& meter);

} // namespace seedreel
