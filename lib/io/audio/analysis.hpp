#pragma once

#include "io/audio/sound.hpp"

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

/// A sound's loudness in bands of equal musical width, from 40 Hz to 16 kHz, as the heights of bars from 0 to
/// 1. The arithmetic is the same on every machine.
class Spectrum {
public:
    /// Reads the sound to its end.
    Spectrum(Sound& sound, int bars);

    /// The same, with each bar slow to rise and to fall by these many seconds.
    [[nodiscard]] Spectrum smoothed(double attack, double release) const;
    /// All 0 outside the sound.
    [[nodiscard]] std::vector<float> at(double seconds) const;

private:
    static constexpr int slots_a_second = 60;

    std::size_t bars_;
    /// Slot by slot.
    std::vector<float> heights_;
};

} // namespace seedreel
