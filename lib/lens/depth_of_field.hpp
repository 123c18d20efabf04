#pragma once

#include "image/pass.hpp"
#include "image/plate.hpp"
#include "lens/reduced_image.hpp"

namespace seedreel {

/// The stage that blurs each pixel by its circle of confusion. Any change reaches the whole frame. It serves
/// frames of one size.
///
/// What is nearer than a pixel spreads over it by its own circle. What is as far or farther is gathered over
/// the pixel's circle, and never spreads over it. So a sharp edge gets no halo, and a blurred one in front
/// turns see-through.
class DepthOfField {
public:
    static constexpr int bytes_per_pixel = sizeof(Color) + 12;

    /// `focus` is the distance that is sharp. Without nearness, all is.
    Plate<Color> operator()(const Plate<Color>& picture, const std::optional<Plate<Nearness>>& nearness,
                            double aperture, double focus);

private:
    void apply(double aperture, double focus, ImageSpan<const Nearness> nearness, ImageView image,
               MutableImageView result);
    void blur_block(Rect block, float reach);

    /// The frame at a lower resolution, the signed radius of each texel's circle, and one over the circle's
    /// area.
    LightPlanes sharp_;
    Raster<float> circles_;
    Raster<float> densities_;
    /// The result, with a weight for each texel, and how much of it is hidden by blurred things in front.
    std::array<Raster<float>, 6> blurred_;
    StageOutput<Color, std::pair<double, double>> output_;
};

} // namespace seedreel
