#pragma once

// Enough colour science to say what a right or a wrong conversion makes of a known colour. Signals run from 0
// to 255, and light has SDR's white at 1.

#include "base/math.hpp"
#include <array>

namespace seedreel {

/// A transfer function. Converters read BT.709 in two ways: as a display does, or by undoing a camera's
/// curve.
enum class Curve709 : std::uint8_t { display, camera };

Vec3 light_of_sdr(Vec3 signal, Curve709 curve);
/// `transfer` is a tag's number. For BT.709 and its like, `curve` chooses.
Vec3 sdr_signal(Vec3 light, int transfer, Curve709 curve);

/// BT.2100's OOTF for HLG scales a colour by a power of its luminance. FFmpeg's zscale by default applies the
/// power to each channel instead, and so did seedreel 1.1.
enum class HdrCurve : std::uint8_t { pq, hlg, hlg_per_channel };

/// `white` is the cd/m² at which SDR's white is put.
Vec3 hdr_signal(Vec3 light, HdrCurve curve, double white);
/// What becomes of BT.709 light that is written as HLG with one of the two OOTFs, and read with the other.
Vec3 through_other_ootf(Vec3 light, HdrCurve written);

/// Between the primaries of two tags. Those that are not known count as BT.709's.
Vec3 in_primaries(Vec3 light, int from, int to);

/// What FFmpeg's hable, mobius and reinhard make of some light, with their defaults.
std::array<Vec3, 3> tone_mapped(Vec3 light);

} // namespace seedreel
