#pragma once

// Blurs are worked out on a smaller copy of the frame, and enlarged again.
//
// For a Color, they take a level's square for its light. That is close to sRGB's curve, and unlike it is
// quick in vector code.

#include "core/base/float_math.hpp"
#include "core/image/image.hpp"
#include "core/image/pixel_types.hpp"

#include <climits>
#include <cstring>

namespace seedreel {

SEEDREEL_INLINE LinearRgba light_in(const LinearRgba& light) { return {light.color, light.alpha}; }

SEEDREEL_INLINE void store_light(LinearRgba light, float /*dither*/, LinearRgba& target) {
    target.color = light.color;
    target.alpha = light.alpha;
}

SEEDREEL_INLINE LinearRgba light_in(const Color& color) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, &color, sizeof pixel);
    const auto channel = [pixel](unsigned shift) {
        return static_cast<float>(static_cast<std::int32_t>(pixel >> shift & 255U)) * (1.0F / 255);
    };
    const Float3 level{channel(0), channel(8), channel(16)};
    return {level * level * channel(24), channel(24)};
}

/// `dither` is from -0.5 to 0.5.
SEEDREEL_INLINE void store_light(LinearRgba light, float dither, Color& target) {
    const float rounding = 0.5F + 0.98F * dither;
    const auto byte = [rounding](float level) {
        return static_cast<std::uint32_t>(static_cast<int>(255 * saturate(level) + rounding));
    };
    const Float3 color = light.color * (1 / greatest(light.alpha, 1e-4F));
    const std::uint32_t alpha = byte(light.alpha);
    std::uint32_t pixel = byte(std::sqrt(greatest(color.x, 0))) |
                          byte(std::sqrt(greatest(color.y, 0))) << 8U |
                          byte(std::sqrt(greatest(color.z, 0))) << 16U | alpha << 24U;
    pixel = alpha != 0 ? pixel : 0;
    std::memcpy(static_cast<void*>(&target), &pixel, sizeof pixel);
}

/// Red, green, blue and alpha.
using LightPlanes = std::array<ImageOf<float>, 4>;

/// A plane for a frame that is `factor` times smaller, with `margin` more texels on each side.
ImageOf<float> reduced_plane(Size frame, int factor, int margin);

/// Repeats the edge of the plane's picture, which is `inner`, so far into its margin.
void fill_margin(ImageOf<float>& plane, Rect inner, int margin);

/// How a pixel's light counts in a reduced plane.
enum class Emphasis : std::uint8_t {
    none,
    /// Dim pixels count for little.
    only_bright,
    /// The brightest count for several times as much, as the highlights did that they stand for.
    expanded,
};

/// An expanded colour is the plain one over 1 - this times its brightest channel.
inline constexpr float expansion = 0.65F;

/// Makes each of some texels the mean of `factor` by `factor` pixels, which are Color or Light.
template <class Pixel>
void reduce(ImageSpan<const Pixel> image, int factor, Emphasis emphasis, Rect texels, LightPlanes& planes);

/// Reads a reduced plane at the frame's size, by bilinear interpolation, from the top row down.
class Enlarger {
public:
    /// The values above and below a row of pixels.
    struct Row {
        const float* above;
        const float* below;
        float down;

        [[nodiscard]] SEEDREEL_INLINE float operator[](std::size_t x) const {
            return mix(above[x], below[x], down);
        }
    };

    /// For the pixels from `left` up to `right`, which count from 0 in a row. The plane needs a margin of one
    /// texel.
    Enlarger(const ImageOf<float>& plane, int factor, int left, int right);

    /// It lasts until the next call.
    Row row(int y);

private:
    const ImageOf<float>& plane_;
    int factor_;
    int left_;
    /// Two rows of the plane at the frame's size, and the number of the upper one.
    std::array<std::vector<float>, 2> wide_;
    int upper_ = INT_MIN;
};

} // namespace seedreel
