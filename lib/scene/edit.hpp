#pragma once

#include "scene/asset_store.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// Stands in for the kind of a scene that has shots.
const Kind& edit_kind();

/// The keys that describe a whole video. A scene loses them when it becomes a shot.
inline constexpr std::array keys_of_a_whole_video{"audio", "sound", "stamp",  "repeat",
                                                  "video", "at",    "columns"};

/// What a shot takes from its edit.
struct ShotSetting {
    const Settings& edit;
    Fraction cue;
};

/// Loads each shot's scene, and works out the cues. Without `assets` it opens no file, so each shot must hold
/// its scene. Throws one InputError with all that is wrong.
void load_shots(Scene& edit, Kinds kinds, Diagnostics& warnings, AssetStore* assets);

/// The sum of the shots' durations.
Fraction length_of_shots(const Settings& edit);

/// The index of the shot that the edit's last frame shows. In a loop, it runs on under the first transition.
std::size_t last_shot_shown(const Settings& edit);

/// Whether the edit is a loop whose last frame may lead on to its first in the middle of this shot.
bool is_shown_across_loop_point(const Settings& edit, std::size_t shot);

/// How long a shot is shown, including the next shot's transition.
Fraction time_shown(const Settings& edit, std::size_t shot);

/// The stretch of sound that a shot's reactions treat as a loop, if any. That is the edit's whole length for
/// a shot that crosses the edit's loop point, and the shot's own length for a loop that is shown only once.
std::optional<AudioLoop> audio_loop_of_shot(const Settings& edit, std::size_t shot);

} // namespace seedreel
