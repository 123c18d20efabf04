#pragma once

#include "base/fraction.hpp"
#include "formats/audio/sound.hpp"

#include <array>
#include <optional>

namespace seedreel {

/// A tone begins on each second. In hertz, they climb a scale and begin again, so a listener can tell which
/// second it is. Each has a whole number of waves.
inline constexpr std::array tone_pitches{880, 1000, 1100, 1180, 1320, 1480, 1660, 1760};
inline constexpr int tone_milliseconds = 50;

/// Where a scene sets its number of channels, each also has a tone of its own in every second, one after
/// another. These are their pitches: for left, right, centre, the subwoofer, back left and back right, and
/// last for the one channel of mono.
inline constexpr std::array channel_pitches{300, 380, 460, 60, 540, 620, 700};
inline constexpr std::size_t subwoofer_channel = 3;

/// An endless sound, from `start` seconds on. Without `channels` it is mono, and has only the seconds' tones.
std::unique_ptr<Sound> stamp_tones(const Fraction& start, std::optional<int> channels);

} // namespace seedreel
