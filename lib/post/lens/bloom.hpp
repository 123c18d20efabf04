#pragma once

#include "core/image/plate.hpp"
#include "post/lens/reduced_image.hpp"

namespace seedreel {

/// The stage that spreads the light of what is bright, as glass does: a sum of blurs from very narrow to as
/// wide as the frame. So any change reaches the whole frame. It serves frames of one size, in Color or Light.
template <class Pixel> class Bloom {
public:
    static constexpr int bytes_per_pixel = sizeof(Pixel) + 2;

    Plate<Pixel> operator()(const Plate<Pixel>& picture, double strength);

private:
    void apply(double strength, ImageSpan<const Pixel> image, ImageSpan<Pixel> result);

    LightPlanes planes_;
    StageOutput<Pixel, double> output_;
};

} // namespace seedreel
