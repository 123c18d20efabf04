#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "post/lens/lens.hpp"

namespace seedreel {

/// The last stage of the lens: it grades a picture, darkens it towards its corners, and adds grain. Light
/// also takes its tone curve and its one rounding here. Each pixel depends only on itself and its place, so
/// what stands still in a video stays the same, and costs its encoder nothing.
class Film {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    Plate<Color> operator()(const Plate<Color>& picture, const Lens& lens);
    Plate<Color> operator()(const Plate<LinearRgba>& picture, const Lens& lens);

    struct Stock {
        float gain;
        float contrast;
        float saturation;
        float vignette;
        float dither;

        friend bool operator==(Stock, Stock) = default;
    };

private:
    template <class Pixel> Plate<Color> develop(const Plate<Pixel>& picture, const Lens& lens);

    StageOutput<Color, Stock> output_;
};

} // namespace seedreel
