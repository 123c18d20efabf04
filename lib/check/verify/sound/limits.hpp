#pragma once

// The limits past which `verify` calls a sound damaged. Levels are in decibels.

namespace seedreel::sound_limits {

/// The seconds by which sound may lead or lag, unless `--max-offset` is given. It is under one frame at 30
/// fps.
inline constexpr double offset = 0.025;
/// How much quieter a sound may become. Normalising loud music to the lowest usual target, -31 LUFS, takes
/// away up to 23 dB.
inline constexpr double quieter = 24;
/// The largest harmonics of a tone, as a share of it. Clipping 2 dB off its peaks gives this much.
/// Codecs at their lowest rates give under half as much.
inline constexpr double distortion = 0.07;
/// The share by which the speed or the pitch may be off. It is five times the difference between 30 and 29.97
/// fps, and a twelfth of a semitone.
inline constexpr double speed = 0.005;
/// How far below the tones any noise must stay. That of 8-bit samples, the coarsest in use, is 35 dB below.
inline constexpr double noise = 30;
/// The correlation below which two channels count as inverted. Their shared tones make it 0.33 or more.
inline constexpr double inverted = -0.15;

// The limits below compare a sound that has no tones with the source's.

/// The share of samples that may newly reach full scale. A limiter touches it only at single peaks.
inline constexpr double clipped_share = 0.005;
/// The factor by which the mean frequency may rise. Hiss raises it, and codecs only lower it.
inline constexpr double brighter = 2.5;
/// The seconds by which a silence may outlast the source's longest pause. A listener hears a shorter gap too,
/// but a codec may round a pause up by about this much.
inline constexpr double longer_silence = 0.2;

} // namespace seedreel::sound_limits
