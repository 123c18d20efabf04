#pragma once

// What is wrong with one frame, as against its place among the others.

#include "verify/faults.hpp"
#include "verify/stamp_reader.hpp"

namespace seedreel {

struct PictureFault {
    FaultKind kind;
    /// What the frames are, such as "mirrored left to right".
    std::string state;
    /// Whether it is too large to be an encoder's noise, even in one frame alone.
    bool is_certain = true;
};

/// What the stamp's patches say has happened to the colours.
std::optional<PictureFault> color_fault(const DecodedFrame& frame, const FoundStamp& stamp);
/// Whether the picture is flipped, cropped or stretched, as a player would show it.
std::vector<PictureFault> geometry_faults(const FootageFrame& frame, const FoundStamp& stamp);

/// The mean colour within `reach` cells of a point of the stamp.
inline Vec3 color_around(const DecodedFrame& frame, const Placement& placement, Vec2 middle, double reach) {
    return frame.mean_color(
        placement.turned(placement.around(middle, {reach, reach}, placement.turned(Rect::of(frame.size())))));
}

} // namespace seedreel
