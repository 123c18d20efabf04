#pragma once

#include "image/plate.hpp"

namespace seedreel {

/// The stage that darkens a picture towards its corners, and adds grain. Each pixel depends only on itself
/// and its place, so what stands still in a video stays the same, and costs its encoder nothing.
class Film {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    Plate<Color> operator()(const Plate<Color>& picture, double vignette, double dither);

private:
    StageOutput<Color, std::pair<double, double>> output_;
};

} // namespace seedreel
