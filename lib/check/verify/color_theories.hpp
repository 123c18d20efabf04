#pragma once

#include "check/verify/faults.hpp"
#include "io/video/video_format.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// The stamp's patches as signals, from 0 to 255.
using Patches = std::array<Vec3, patch_colors.size()>;

/// Something that a pipeline may have done, and what that makes of the patches.
struct ColorTheory {
    /// Nothing if it is right.
    std::optional<FaultKind> fault;
    /// Completes "the frames are".
    std::string state;
    Patches patches;
};

/// For frames with these tags: each way to convert them rightly, and each known mistake. The first is the
/// plain right one.
std::vector<ColorTheory> color_theories(ColorTags tags);

/// The patches in BT.709, before any tone curve or clipping, after HLG was written with one of its two OOTFs
/// and read with the other.
std::vector<Patches> patches_with_mismatched_ootf();

Vec3 within_gamut(Vec3 signal);

} // namespace seedreel
