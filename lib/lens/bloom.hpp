#pragma once

#include "image/plate.hpp"
#include "lens/reduced_image.hpp"

namespace seedreel {

/// The stage that spreads the light of what is bright, as glass does: a sum of blurs from very narrow to as
/// wide as the frame. So any change reaches the whole frame. It serves frames of one size.
class Bloom {
public:
    static constexpr int bytes_per_pixel = sizeof(Color) + 2;

    Plate<Color> operator()(const Plate<Color>& picture, double strength);

private:
    void apply(double strength, ImageView image, MutableImageView result);

    LightPlanes planes_;
    StageOutput<Color, double> output_;
};

} // namespace seedreel
