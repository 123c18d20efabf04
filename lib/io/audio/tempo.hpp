#pragma once

#include "io/audio/analysis.hpp"

#include <optional>

namespace seedreel {

struct Tempo {
    double bpm = 0;
    /// The time of the first beat that sounds, in seconds.
    double first_beat = 0;
};

/// Finds a steady beat from 68 to 185 bpm in the first ten minutes of a sound. Returns nothing if there is
/// none.
std::optional<Tempo> find_tempo(const Loudness& loudness);

} // namespace seedreel
