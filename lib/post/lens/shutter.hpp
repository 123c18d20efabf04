#pragma once

#include "core/base/fraction.hpp"
#include "core/image/linear_sum.hpp"
#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "post/lens/lens.hpp"

#include <vector>

namespace seedreel {

/// The stage that makes motion blur. It averages a frame's shutter samples in linear light, weighting each
/// pixel by its alpha. It always recomputes the whole frame.
class Shutter {
public:
    static constexpr int bytes_per_pixel = sizeof(Color) + sizeof(LinearSum);

    /// Returns the delay of each shutter sample after the frame's time, in seconds. The first delay is 0, and
    /// is the only one if there is no motion blur.
    static std::vector<Fraction> delays(const Lens& lens, const Fraction& fps);

    /// Adds the next of a frame's `count` shutter samples. Returns their mean after the last sample, and no
    /// value before that.
    std::optional<Plate<Color>> operator()(const Plate<Color>& picture, std::size_t count);

private:
    void add(ImageView picture);
    void take_mean(MutableImageView image);

    std::vector<LinearSum> sums_;
    std::uint32_t count_ = 0;
    StageOutput<Color> output_;
};

/// The stage that makes motion blur for linear RGBA, by averaging a frame's shutter samples. It runs before
/// the tone curve, so that a moving highlight draws a bright streak.
class LinearShutter {
public:
    static constexpr int bytes_per_pixel = sizeof(LinearRgba);

    std::optional<Plate<LinearRgba>> operator()(const Plate<LinearRgba>& picture, std::size_t count);

private:
    std::size_t count_ = 0;
    StageOutput<LinearRgba> output_;
};

} // namespace seedreel
