#pragma once

#include "core/image/plate.hpp"
#include "scene/sequence.hpp"

namespace seedreel {

/// The stage that goes from one shot's picture to the next's. While it lasts it redoes the whole frame.
class TransitionMixer {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    /// `progress` runs from 0 to 1.
    Plate<Color> operator()(ImageView from, ImageView to, const Shot& shot, double progress);
    /// For a shot alone.
    Plate<Color> operator()(const Plate<Color>& picture) { return output_.bypassed(picture); }

private:
    StageOutput<Color> output_;
};

} // namespace seedreel
