#pragma once

#include "formats/audio/sound.hpp"
#include "params/keys.hpp"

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

/// The format in which tracks of these formats are played one after another.
SoundFormat common_format(std::span<const SoundFormat> formats);

/// Tracks in order with no gap, once. Throws as `open_sound` does.
std::unique_ptr<Sound> open_tracks(const std::vector<Path>& tracks);

/// The same as an output of `length` seconds plays them, from its frame 0.
std::unique_ptr<Sound> open_edited(const std::vector<Path>& tracks, const SoundEdit& edit,
                                   const Fraction& length);

} // namespace seedreel
