#pragma once

// Blurs are worked out on a smaller copy of the frame, and enlarged again.
//
// They take a level's square for its light. That is close to sRGB's curve, and unlike it is quick in vector
// code.

#include "base/float_math.hpp"
#include "image/raster.hpp"

#include <functional>

namespace seedreel {

/// A pixel's light from 0 to 1, premultiplied.
struct Light {
    Float3 color;
    float alpha = 0;
};

SEEDREEL_INLINE Light light_in(std::uint32_t pixel) {
    const auto channel = [pixel](unsigned shift) {
        return static_cast<float>(static_cast<std::int32_t>(pixel >> shift & 255U)) * (1.0F / 255);
    };
    const Float3 level{channel(0), channel(8), channel(16)};
    return {level * level * channel(24), channel(24)};
}

/// `dither` is from -0.5 to 0.5.
SEEDREEL_INLINE std::uint32_t pixel_of(Light light, float dither) {
    const float rounding = 0.5F + 0.98F * dither;
    const auto byte = [rounding](float level) {
        return static_cast<std::uint32_t>(static_cast<int>(255 * unit_clamp(level) + rounding));
    };
    const Float3 color = light.color * (1 / greatest(light.alpha, 1e-4F));
    const std::uint32_t alpha = byte(light.alpha);
    const std::uint32_t pixel = byte(std::sqrt(greatest(color.x, 0))) |
                                byte(std::sqrt(greatest(color.y, 0))) << 8U |
                                byte(std::sqrt(greatest(color.z, 0))) << 16U | alpha << 24U;
    return alpha != 0 ? pixel : 0;
}

/// Red, green, blue and alpha.
using LightPlanes = std::array<Raster<float>, 4>;

/// A plane for a frame that is `factor` times smaller, with `margin` more texels on each side.
Raster<float> reduced_plane(Size frame, int factor, int margin);

/// Repeats the edge of the plane's picture into its margin.
void fill_margin(Raster<float>& plane, int margin);

/// Makes each texel the mean of `factor` by `factor` pixels. With `favours_bright`, dim pixels count for
/// little.
void reduce(ImageView image, int factor, int margin, bool favours_bright, LightPlanes& planes);

/// Every `factor`th pixel of one row. They all lie alike between the texels of a reduced plane, so one loop
/// over them needs only whole rows of texels.
struct PhaseRow {
    int x = 0;
    int y = 0;
    int step = 1;
    std::size_t count = 0;
    /// The texel above and to the left of the first pixel, and how far the pixels are from theirs.
    int column = 0;
    int row = 0;
    float across = 0;
    float down = 0;

    /// The rows of texels above and below.
    [[nodiscard]] std::array<const float*, 2> texels(const Raster<float>& plane) const {
        return {plane.at(column, row), plane.at(column, row + 1)};
    }
};

/// Has `change` rewrite the pixels of each such row, which it gets side by side.
void change_by_phase(MutableImageView image, int factor,
                     const std::function<void(const PhaseRow&, std::uint32_t*)>& change);

} // namespace seedreel
