#pragma once

#include "core/params/keys.hpp"
#include "io/audio/sound.hpp"

namespace seedreel {

/// The scene's table [sound], which says how the tracks are played. Times are in seconds.
struct SoundEdit {
    /// The time in the tracks that is played at frame 0.
    Fraction start = 0;
    Fraction fade_in = 0;
    Fraction fade_out = 0;
    double volume = 1;
    bool loop = false;
    bool chapters = false;

    Keys keys();
    /// Returns the field that reads and writes the whole table. Recipes omit the table if it has its
    /// defaults.
    Field field();

    friend bool operator==(const SoundEdit&, const SoundEdit&) = default;
};

/// Returns the format in which tracks of these formats are played one after another, at the highest of their
/// rates. Tracks that differ in their number of channels are each mixed straight to `channels`, or else to
/// stereo, so that each is as loud as it would be alone.
SoundFormat common_format(std::span<const SoundFormat> formats, std::optional<int> channels = std::nullopt);

/// Returns a Sound that plays the tracks once, in order and with no gap. It throws as `open_sound` does.
std::unique_ptr<Sound> open_tracks(const std::vector<Path>& tracks,
                                   std::optional<int> channels = std::nullopt);

/// Returns the sound of an output that is `length` seconds long, from its frame 0: the tracks with the start,
/// loop, volume and fades of `playback` applied.
std::unique_ptr<Sound> open_edited(const std::vector<Path>& tracks, const SoundEdit& playback,
                                   const Fraction& length, std::optional<int> channels);

} // namespace seedreel
