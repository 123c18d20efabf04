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
    /// As in Fault.
    std::string way = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// Whether a frame mixes two moments, in its rows or in its levels. `was_interlaced` is of the pipeline's
/// input.
std::vector<PictureFault> mixing_faults(const FootageFrame& frame, const FoundStamp& stamp,
                                        bool was_interlaced);

/// Whether the picture is flipped, cropped, stretched or framed by coloured bars, as a player would show it.
std::vector<PictureFault> geometry_faults(const FootageFrame& frame, const FoundStamp& stamp);

/// From levels of 0 to 255.
inline Color nearest_color(Vec3 levels) {
    const auto level = [](double own) { return nearest_level(static_cast<float>(own)); };
    return {level(levels.x), level(levels.y), level(levels.z), 255};
}

/// The mean colour within `reach` cells of a point of the stamp.
inline Vec3 color_around(const DecodedFrame& frame, const Placement& placement, Vec2 middle, double reach) {
    return frame.mean_color(
        placement.turned(placement.around(middle, {reach, reach}, placement.turned(Rect::of(frame.size())))));
}

} // namespace seedreel
