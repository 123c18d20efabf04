#pragma once

#include "base/fraction.hpp"
#include "formats/audio/sound.hpp"

#include <array>

namespace seedreel {

/// A tone begins on each second. In hertz, they climb a scale and begin again, so a listener can tell which
/// second it is. Each has a whole number of waves.
inline constexpr std::array tone_pitches{880, 1000, 1100, 1180, 1320, 1480, 1660, 1760};
inline constexpr int tone_milliseconds = 50;

/// An endless sound, from `start` seconds on.
std::unique_ptr<Sound> stamp_tones(const Fraction& start);

} // namespace seedreel
