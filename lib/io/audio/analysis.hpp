#pragma once

#include "io/audio/sound.hpp"

#include <array>
#include <vector>

namespace seedreel {

enum class SoundBand : std::uint8_t { bass, mid, treble, level };

inline constexpr int loudness_rate = 240;

/// The loudness of each `SoundBand` over time, with `loudness_rate` values a second. 1 is the band's loudest
/// moment, but a band that is always faint beside the whole sound stays below 1. The values are the same on
/// every machine.
using Loudness = std::array<std::vector<float>, 4>;

/// Reads a sound to its end, and returns the loudness of each band over time.
Loudness measure_loudness(Sound& sound);
/// Reads a sound to its end, and returns its loudness between two frequencies in hertz. The result has
/// `loudness_rate` values a second, from 0 to 1.
std::vector<float> measure_band(Sound& sound, double lowest, double highest);

/// A sound's spectrum over time, as bars with heights from 0 to 1. The bars divide 40 Hz to 16 kHz into equal
/// musical intervals. The heights are the same on every machine.
class Spectrum {
public:
    /// Reads `sound` to its end, and measures its spectrum in `bars` bands.
    Spectrum(Sound& sound, int bars);

    /// Returns a copy in which each bar rises with the time constant `attack` and falls with the time
    /// constant `release`, both in seconds.
    [[nodiscard]] Spectrum smoothed(double attack, double release) const;
    /// Returns the height of each bar at a time in the sound. All heights are 0 before its start and after
    /// its end.
    [[nodiscard]] std::vector<float> at(double seconds) const;

private:
    static constexpr int slots_a_second = 60;

    std::size_t bars_;
    /// The heights of all the bars in the first time slot, then those in the second slot, and so on.
    std::vector<float> heights_;
};

} // namespace seedreel
