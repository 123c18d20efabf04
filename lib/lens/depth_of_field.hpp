#pragma once

#include "lens/reduced_image.hpp"

namespace seedreel {

/// Blurs each pixel by its circle of confusion. It keeps its working memory, so it serves frames of one size.
///
/// What is nearer than a pixel spreads over it by its own circle. What is as far or farther is gathered over
/// the pixel's circle, and never spreads over it. So a sharp edge gets no halo, and a blurred one in front
/// turns see-through.
class DepthOfField {
public:
    /// `nearness` is one over each pixel's distance. The image has straight alpha.
    void apply(double aperture, double focus, const Raster<float>& nearness, MutableImageView image);

private:
    void blur_block(Rect block, float reach);

    /// The frame at a lower resolution, the signed radius of each texel's circle, and one over the circle's
    /// area.
    LightPlanes sharp_;
    Raster<float> circles_;
    Raster<float> densities_;
    /// The result, with a weight for each texel, and how much of it is hidden by blurred things in front.
    std::array<Raster<float>, 6> blurred_;
};

} // namespace seedreel
