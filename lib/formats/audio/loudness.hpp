#pragma once

#include "formats/audio/sound.hpp"

#include <array>
#include <vector>

namespace seedreel {

enum class SoundBand : std::uint8_t { bass, mid, treble, level };

inline constexpr int loudness_rate = 240;

/// For each band, the loudness `loudness_rate` times a second. 1 is the band's loudest moment, unless it is
/// always faint beside the whole sound. The arithmetic is the same on every machine.
using Loudness = std::array<std::vector<float>, 4>;

/// These read the sound to its end.
Loudness measure_loudness(Sound& sound);
/// The same for the band between two pitches, in hertz.
std::vector<float> measure_band(Sound& sound, double lowest, double highest);

} // namespace seedreel
