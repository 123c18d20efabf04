#pragma once

#include "core/params/keys.hpp"
#include "io/audio/sound.hpp"

namespace seedreel {

/// The table [sound]: how the tracks are played. Times are in seconds.
struct SoundEdit {
    /// Where in the tracks frame 0 lies.
    Fraction start = 0;
    Fraction fade_in = 0;
    Fraction fade_out = 0;
    double volume = 1;
    bool loop = false;

    Keys keys();
    /// It is left out of recipes while it has its defaults.
    Field field();

    friend bool operator==(const SoundEdit&, const SoundEdit&) = default;
};

/// The format in which tracks of these formats are played one after another. Tracks that differ in their
/// number of channels are each mixed straight to `channels`, or else to stereo, so that each is as loud as it
/// would be alone.
SoundFormat common_format(std::span<const SoundFormat> formats, std::optional<int> channels = std::nullopt);

/// Plays tracks once, in order and with no gap. It throws as `open_sound` does.
std::unique_ptr<Sound> open_tracks(const std::vector<Path>& tracks,
                                   std::optional<int> channels = std::nullopt);

/// Plays tracks as an output of `length` seconds does, from its frame 0.
std::unique_ptr<Sound> open_edited(const std::vector<Path>& tracks, const SoundEdit& edit,
                                   const Fraction& length, std::optional<int> channels);

} // namespace seedreel
