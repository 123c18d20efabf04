#pragma once

#include "core/image/plate.hpp"
#include "post/lens/reduced_image.hpp"

namespace seedreel {

/// The lens stage that adds a glow around bright pixels. The glow is a sum of blurs, from very narrow to as
/// wide as the image, so any change makes the whole image dirty. One instance serves images of one size.
/// `Pixel` is `Color` or `LinearRgba`.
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
