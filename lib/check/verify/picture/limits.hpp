#pragma once

// The limits past which `verify` calls a picture damaged. They apply to the tiles of a thumbnail, in levels
// from 0 to 255.
//
// A frame's baseline is the difference from the source that scaling and compression cause all over it. A tile
// is allowed a fixed difference, plus a share of its detail, plus a multiple of the baseline. Its excess is
// its actual difference divided by that allowance. At 240p and CRF 33, x264 and x265 leave no tile with an
// excess above 2, and no group of tiles whose excesses add up to 3.

namespace seedreel::picture_limits {

/// The difference that any tile may have. It covers rounding, and a colour shift too small for the stamp to
/// show. Chroma gets more, since encoders spend less on it.
inline constexpr float least_luma = 7;
inline constexpr float least_chroma = 9;
/// The share of the source's own steps between pixels that a tile may differ by. Scalers differ in sharpness,
/// and in where they put a pixel's centre.
inline constexpr float share_of_detail = 0.25F;
/// How many times the frame's baseline difference a tile may have. An encoder spreads its error unevenly.
inline constexpr float times_baseline = 3;
/// The most that counts as a frame's baseline difference, so that a frame which is ruined all over fails. A
/// 240p rung at CRF 33 has about 5. A frame that has more, times the leeway below, is blocky all over.
inline constexpr float most_baseline = 7;

/// The detail that a tile may lose, in levels and as a share of it, besides what the frame's baseline
/// difference explains. A sharp scaler and a soft one differ by about that share.
inline constexpr float least_lost_detail = 3;
inline constexpr float share_of_lost_detail = 0.22F;

/// The allowances hold for a picture whose short side has this many pixels. They grow for a smaller one,
/// whose blocks span more tiles, and shrink for a larger one, within these factors.
inline constexpr float baseline_side = 360;
inline constexpr float least_leeway = 0.75F;
inline constexpr float most_leeway = 1.45F;
/// The factor on the allowances if the colours were converted, since the fitted conversion is not exact.
inline constexpr float converted = 1.5F;

/// The weight of a group of touching tiles is the sum of their excesses. A group below `least_weight` is
/// ignored. A group above `certain_weight` is a fault even in one frame. Any other group must last five
/// frames. `certain_weight` is multiplied by the leeway, since a small rung that runs out of bits spoils
/// single frames.
inline constexpr float least_weight = 3;
inline constexpr float certain_weight = 8;

/// A tile that is smooth in the source has a band's edge if its steps grow by this many levels. The picture
/// is banded if that share of its smooth tiles has one. The blocks of a 240p rung leave steps of under 2.
inline constexpr float band_step = 3;
inline constexpr double banded_share = 0.15;

/// By how much the steps between the frame's own pixels may exceed the source's, all over a tile. Dither and
/// ringing stay below it.
inline constexpr float more_grain = 4;
/// The share of the source's detail that the whole frame must keep. A 240p rung keeps over 0.85.
inline constexpr float least_sharpness = 0.82F;

} // namespace seedreel::picture_limits
