#pragma once

#include "lens/reduced_image.hpp"

namespace seedreel {

/// Spreads the light of what is bright, as glass does: a sum of blurs from very narrow to as wide as the
/// frame. It keeps its working memory, so it serves frames of one size.
class Bloom {
public:
    /// The image has straight alpha.
    void apply(double strength, MutableImageView image);

private:
    LightPlanes planes_;
};

} // namespace seedreel
