#pragma once

#include "core/image/plate.hpp"
#include "scene/sequence.hpp"

namespace seedreel {

/// The stage that dissolves or wipes from one shot to the next. During a transition it redoes the whole
/// frame.
class TransitionMixer {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    /// Mixes two shots' frames by the transition of `shot`. `progress` runs from 0 (only `from`) to 1 (only
    /// `to`).
    Plate<Color> operator()(ImageView from, ImageView to, const Shot& shot, double progress);
    /// Passes a shot's frame through unchanged, when no transition is under way.
    Plate<Color> operator()(const Plate<Color>& picture) { return output_.bypassed(picture); }

private:
    StageOutput<Color> output_;
};

} // namespace seedreel
