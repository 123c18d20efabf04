#pragma once

// The lens computes its blurs on a reduced copy of the image, and then enlarges the result.
//
// To convert a `Color` to linear light, the blurs square its levels. That is close to sRGB's curve, and much
// quicker in vector code.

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

/// Converts premultiplied linear RGBA to an 8-bit `Color` in `target`. `dither`, from -0.5 to 0.5, is added
/// to each level before rounding.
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

/// An image in linear light, as four separate planes: red, green, blue and alpha.
using LightPlanes = std::array<ImageOf<float>, 4>;

/// Allocates a plane that is `factor` times smaller than `frame`, with `margin` extra texels on each side.
ImageOf<float> reduced_plane(Size frame, int factor, int margin);

/// Fills `margin` texels around the rectangle `inner` of a plane, by repeating the texels on that rectangle's
/// edge.
void fill_margin(ImageOf<float>& plane, Rect inner, int margin);

/// How pixels are weighted by their brightness when an image is reduced.
enum class Emphasis : std::uint8_t {
    none,
    /// Dim pixels count for little.
    only_bright,
    /// The brightest pixels count several times as much, to imitate the highlights that were clipped to
    /// white.
    expanded,
};

/// The strength of `Emphasis::expanded`, which divides a colour by (1 - expansion * its brightest channel).
inline constexpr float expansion = 0.65F;

/// Downsamples an image: each texel of `planes` within `texels` becomes the mean of `factor` by `factor`
/// pixels. `Pixel` is `Color` or `LinearRgba`.
template <class Pixel>
void reduce(ImageSpan<const Pixel> image, int factor, Emphasis emphasis, Rect texels, LightPlanes& planes);

/// Enlarges a reduced plane to the image's full size by bilinear interpolation, one row at a time from the
/// top down.
class Enlarger {
public:
    /// One enlarged row. Its values are interpolated between the rows of texels `above` and `below`, at the
    /// fraction `down`.
    struct Row {
        const float* above;
        const float* below;
        float down;

        [[nodiscard]] SEEDREEL_INLINE float operator[](std::size_t x) const {
            return mix(above[x], below[x], down);
        }
    };

    /// Prepares to enlarge the columns of pixels from `left` up to `right`. Index 0 of each `Row` is the
    /// column `left`. The plane needs a margin of one texel.
    Enlarger(const ImageOf<float>& plane, int factor, int left, int right);

    /// Returns the enlarged row of pixels at `y`. The result is valid until the next call.
    Row row(int y);

private:
    const ImageOf<float>& plane_;
    int factor_;
    int left_;
    /// Two adjacent rows of the plane, enlarged to full width. `upper_` is the first one's row number in the
    /// plane.
    std::array<std::vector<float>, 2> wide_;
    int upper_ = INT_MIN;
};

} // namespace seedreel
