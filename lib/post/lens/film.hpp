#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "post/lens/lens.hpp"

namespace seedreel {

/// The stage that grades an image's colours, darkens its corners, and adds the grain of `lens.dither`. Linear
/// RGBA is also tone-mapped here, and rounded to 8 bits for the only time. Each result depends only on the
/// input pixel and its position, so static parts of a video stay the same and cost the encoder nothing.
class Film {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    Plate<Color> operator()(const Plate<Color>& input, const Lens& lens);
    Plate<Color> operator()(const Plate<LinearRgba>& input, const Lens& lens);

    /// The lens settings that this stage uses. `gain` is the exposure as a factor on linear light.
    struct Stock {
        float gain;
        float contrast;
        float saturation;
        float vignette;
        float dither;

        friend bool operator==(Stock, Stock) = default;
    };

private:
    template <class Pixel> Plate<Color> develop(const Plate<Pixel>& input, const Lens& lens);

    StageOutput<Color, Stock> output_;
};

} // namespace seedreel
