#pragma once

#include "core/image/cells.hpp"
#include "core/image/image.hpp"

namespace seedreel {

/// Returns how many pixels away a blur of this standard deviation can carry a value.
inline int blur_reach(double sigma) { return ceil_to_int(3 * sigma) + 3; }

/// Applies an approximate Gaussian blur in place, at the same cost for any `sigma`. `sigma` is in pixels and
/// may be fractional. Edge pixels are repeated outwards. T is float or Rgba.
template <class T> void blur(ImageOf<T>& raster, double sigma);

/// A blurred copy of part of an image. It is stored at a lower resolution when the blur is wide enough to
/// hide that.
class BlurredImage {
public:
    /// Blurs the area `source`, which must not be empty, by `sigma` pixels. `value(x, y)` returns the
    /// source's pixel as an Rgba.
    template <class Source>
    BlurredImage(Rect source, double sigma, Source value)
        : factor_(std::clamp(floor_to_int(sigma / 2.5), 1, 64)),
          corner_{source.left + (factor_ - 1) / 2.0, source.top + (factor_ - 1) / 2.0},
          reduced_(cells_covering(Rect::of(source.size()), {factor_, factor_})) {
        const float share = 1 / static_cast<float>(factor_ * factor_);
        for (int y = 0; y < reduced_.area().bottom * factor_; ++y) {
            const int row = std::min(source.top + y, source.bottom - 1);
            for (int x = 0; x < reduced_.area().right; ++x) {
                Rgba sum{};
                for (int i = 0; i < factor_; ++i) {
                    sum += value(std::min(source.left + x * factor_ + i, source.right - 1), row);
                }
                *reduced_.at(x, y / factor_) += sum * share;
            }
        }
        blur(reduced_, sigma / factor_);
    }

    [[nodiscard]] Rgba at(Vec2 pixel) const { return reduced_.bilinear((pixel - corner_) * (1.0 / factor_)); }

private:
    int factor_;
    /// The centre of the first pixel of the reduced image, in the source's coordinates.
    Vec2 corner_;
    ImageOf<Rgba> reduced_;
};

} // namespace seedreel
