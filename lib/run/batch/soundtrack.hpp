// These functions encode a video's sound. It is encoded in one piece, so that no join between segments is
// audible. A copy of each track is kept with the segments until they are joined.
#pragma once

#include "core/params/asset.hpp"
#include "run/batch/video_record.hpp"

namespace seedreel {

Path kept_sound_path(const Path& video, std::size_t track);
/// Returns whether `name` is a file name that `kept_sound_path` could produce.
bool is_kept_sound_name(const std::string& name);

/// Copies a sound track's file to `copy`, unless an identical copy is there already. Throws a MachineError if
/// the file has changed since the scene was loaded.
void keep_sound(const Asset& audio, const Path& copy);

/// Starts to encode the sound of `count` frames of a scene, from frame `first` on. Returns null if there is
/// no sound to encode, or if `first` is empty because the frames are not consecutive. If a track's file
/// changes meanwhile, the encoding ends in a MachineError.
std::shared_ptr<SoundEncoder> start_soundtrack(const Settings& settings, const Encoding& encoding,
                                               std::optional<std::int64_t> first, std::int64_t count,
                                               WorkMeter& meter, std::vector<Chapter> chapters = {});

/// Starts to encode a segmented video's sound from the copies among its segments. Throws an InputError if a
/// copy is missing or damaged.
std::shared_ptr<SoundEncoder> start_kept_soundtrack(Settings settings, const VideoRecord& record,
                                                    const Path& video, WorkMeter& meter);

} // namespace seedreel
