#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "post/lens/disc_blur.hpp"

namespace seedreel {

/// Maps an inverse depth to the signed radius of its circle of confusion, in texels of the reduced image. The
/// radius is negative in front of the focal plane.
struct CircleScale {
    float at_infinity = 0;
    float focus = 0;
    /// The largest blur radius in front of the focal plane, in texels.
    float largest = 0;
    /// The largest blur radius behind the focal plane, in texels.
    float largest_behind = 0;

    [[nodiscard]] SEEDREEL_INLINE float operator()(float inverse_depth) const {
        return least(greatest(at_infinity * (1 - focus * inverse_depth), -largest), largest_behind);
    }
    friend bool operator==(CircleScale, CircleScale) = default;
};

/// The lens stage that blurs each pixel by its circle of confusion. The dirty region grows by the radius of
/// the circles near it. One instance serves images of one size. `Pixel` is `Color` or `LinearRgba`.
template <class Pixel> class DepthOfField {
public:
    static constexpr int bytes_per_pixel = sizeof(Pixel) + (std::is_same_v<Pixel, LinearRgba> ? 28 : 12);

    /// Returns the image with depth of field, or unchanged if there is no `inverse_depth`. `focus` is the
    /// distance that is sharp. `plain_beyond` is an inverse depth beyond which everything is one colour, or
    /// 0. For linear RGBA, it saves time by limiting the blur behind the focus to the radius at that depth.
    Plate<Pixel> operator()(const Plate<Pixel>& picture,
                            const std::optional<Plate<InverseDepth>>& inverse_depth, double aperture,
                            double focus, double plain_beyond = 0);

private:
    void allocate(Size frame);
    /// Recomputes the reduced, unblurred image in the dirty region. Returns the blocks of texels whose blur
    /// may change as a result.
    std::vector<Rect> reduce_changes(const DirtyRegion& dirty, ImageSpan<const Pixel> image,
                                     ImageSpan<const InverseDepth> inverse_depth, bool is_all_new);
    /// Repeats the last sharp texel of some rows to the right, so that a block at that edge is whole.
    void repeat_last_column(Rect rows);
    /// Calls `visit(block, summary, gap)` for each block of texels that the largest circle of confusion could
    /// reach from `area`. `gap` is the block's distance from the area.
    template <class Visit> void for_blocks_near(Rect area, const Visit& visit) const;
    /// Blurs blocks of texels, and returns the rectangles of full-size pixels that must be redrawn as a
    /// result.
    std::vector<Rect> blur(std::span<const Rect> blocks, bool is_all_new);
    void enlarge(Rect area, ImageSpan<const Pixel> image, ImageSpan<const InverseDepth> inverse_depth,
                 ImageSpan<Pixel> result) const;

    /// The number of full-size pixels along each side of a texel of the reduced image.
    int factor_ = 1;
    /// The bounds of the reduced image in texels, without its margin.
    Rect texels_;
    /// The mapping from depth to blur radius that the cached planes were computed with. It has no value if
    /// the planes do not hold the previous image.
    std::optional<CircleScale> scale_;
    SharpTexels sharp_;
    /// A summary of each block of `sharp_`.
    ImageOf<BlockSummary> summaries_;
    /// The blurred planes of the reduced image, indexed by `BlurredPlane`.
    std::array<ImageOf<float>, blurred_planes<Pixel>> blurred_;
    /// The blurred colour, alpha and weight planes, after a little of each texel has been added to its
    /// neighbours.
    std::array<ImageOf<float>, veil_plane> smoothed_;
    StageOutput<Pixel, CircleScale> output_;
};

} // namespace seedreel
