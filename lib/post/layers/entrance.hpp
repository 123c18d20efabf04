#pragma once

// How a layer comes and goes. An entrance or an exit gives a LayerPose, which changes the layer's opacity,
// offset, scale, reveal or wipe. It is timed from the ends of the layer's `show`, or of each cue.

#include "core/base/fraction.hpp"
#include "core/base/math.hpp"

namespace seedreel {

enum class Move : std::uint8_t { none, fade, slide_up, slide_down, slide_left, slide_right, pop, wipe, type };

/// A layer's keys `enter` and `enter_time`, or `exit` and `exit_time`.
struct TimedMove {
    Move move = Move::none;
    Fraction time;

    /// Returns the seconds that the move takes, which are 0 if there is none.
    [[nodiscard]] Fraction length() const { return move != Move::none ? time : 0; }
};

/// How far a layer is from its resting look. The default values change nothing.
struct LayerPose {
    double opacity = 1;
    /// The shift, in shares of the frame's short side.
    Vec2 shift;
    /// The factor on the layer's size, about its middle.
    double scale = 1;
    double reveal = 1;
    /// The part of the layer that shows, from its left edge at 0 to its right edge at 1.
    double wiped_from = 0;
    double wiped_to = 1;

    friend bool operator==(const LayerPose&, const LayerPose&) = default;
};

/// Returns the pose of a layer that has shown for `since` seconds, and will show for `until` more. If that is
/// too short for both moves, they are shortened in proportion.
LayerPose pose_between(const TimedMove& enter, const TimedMove& exit, const Fraction& since,
                       const Fraction& until);

} // namespace seedreel
