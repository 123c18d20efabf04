#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "post/lens/disc_blur.hpp"

namespace seedreel {

/// A circle of confusion's radius in texels, from a nearness. It is below 0 in front of the focus.
struct CircleScale {
    float at_infinity = 0;
    float focus = 0;
    /// In front of the focus, and behind it.
    float largest = 0;
    float largest_behind = 0;

    [[nodiscard]] SEEDREEL_INLINE float operator()(float inverse_depth) const {
        return least(greatest(at_infinity * (1 - focus * inverse_depth), -largest), largest_behind);
    }
    friend bool operator==(CircleScale, CircleScale) = default;
};

/// The stage that blurs each pixel by its circle of confusion. A change reaches as far as the circles around
/// it. It serves frames of one size, in Color or Light.
template <class Pixel> class DepthOfField {
public:
    static constexpr int bytes_per_pixel = sizeof(Pixel) + (std::is_same_v<Pixel, LinearRgba> ? 28 : 12);

    /// `focus` is the distance that is sharp. Without nearness, all is. Where all that lies beyond some
    /// nearness
    /// is one colour, `plain_beyond` saves Light from blurring that any wider.
    Plate<Pixel> operator()(const Plate<Pixel>& picture,
                            const std::optional<Plate<InverseDepth>>& inverse_depth, double aperture,
                            double focus, double plain_beyond = 0);

private:
    void allocate(Size frame);
    /// Brings a block of the sharp texels up to date, and returns those of them that changed.
    Rect reduce_block(Rect block, ImageSpan<const Pixel> image, ImageSpan<const InverseDepth> inverse_depth);
    /// The largest circle that is near enough to a block to matter to it.
    [[nodiscard]] float reach_around(Rect block) const;
    /// Brings the blurred texels up to date, and returns the pixels that they have changed.
    std::vector<Rect> blur(const DirtyRegion& dirty, ImageSpan<const Pixel> image,
                           ImageSpan<const InverseDepth> inverse_depth, bool is_all_new);
    void enlarge(Rect area, ImageSpan<const Pixel> image, ImageSpan<const InverseDepth> inverse_depth,
                 ImageSpan<Pixel> result) const;

    /// Pixels along a texel's side, and the texels that the frame has.
    int factor_ = 1;
    Rect texels_;
    /// Nothing unless the planes hold the last frame.
    std::optional<CircleScale> scale_;
    SharpTexels sharp_;
    /// For each block of texels.
    ImageOf<float> largest_circles_;
    /// The blur, and the same after each texel has lent a little to its neighbours.
    std::array<ImageOf<float>, blurred_planes<Pixel>> blurred_;
    std::array<ImageOf<float>, veil_plane> smoothed_;
    StageOutput<Pixel, CircleScale> output_;
};

} // namespace seedreel
