#pragma once

#include "core/base/fraction.hpp"
#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "post/lens/lens.hpp"

#include <array>

namespace seedreel {

/// The stage that blurs motion: the mean of a frame's moments in linear light, each weighed by its alpha. It
/// redoes the whole frame.
class Shutter {
public:
    static constexpr int bytes_per_pixel = sizeof(Color) + 16;

    /// How long after the frame's own time each moment is. The first is at once, and may be the only one.
    static std::vector<Fraction> delays(const Lens& lens, const Fraction& fps);

    /// Takes the next of `count` moments, and gives the result with the last.
    std::optional<Plate<Color>> operator()(const Plate<Color>& picture, std::size_t count);

private:
    void add(ImageView picture);
    void take_mean(MutableImageView image);

    std::vector<std::array<std::uint32_t, 4>> sums_;
    std::uint32_t count_ = 0;
    StageOutput<Color> output_;
};

/// The same for Light, before its tone curve, so that a moving glint draws a bright streak.
class LinearShutter {
public:
    static constexpr int bytes_per_pixel = sizeof(LinearRgba);

    std::optional<Plate<LinearRgba>> operator()(const Plate<LinearRgba>& picture, std::size_t count);

private:
    std::size_t count_ = 0;
    StageOutput<LinearRgba> output_;
};

} // namespace seedreel
