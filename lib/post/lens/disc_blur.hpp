#pragma once

// This is the blur that depth of field uses: each texel of a reduced image gathers the circles of confusion
// that cover it.
//
// A neighbour that is nearer to the camera than a texel spreads over it, by the neighbour's circle. A
// neighbour that is as far or farther is gathered over the texel's circle instead. So a sharp edge gets no
// halo, and a blurred edge in front becomes translucent.

#include "post/lens/reduced_image.hpp"

#include <optional>

namespace seedreel {

/// The size of the blocks of texels that are blurred together. A row is a whole number of vectors.
inline constexpr Size blur_block{16, 8};
/// The greatest distance, in texels, that any circle of confusion reaches.
inline constexpr int widest_reach = 17;

/// The input of the disc blur. `light` is the reduced image, `circles` holds the signed radius of each
/// texel's circle of confusion, and `densities` holds 1 divided by that circle's area in texels. All planes
/// have the same margin, which is wide enough that the blur never reads outside them.
struct SharpTexels {
    LightPlanes light;
    ImageOf<float> circles;
    ImageOf<float> densities;

    /// Returns one of the four planes of light, or for index 4 the circles.
    [[nodiscard]] const ImageOf<float>& plane(std::size_t index) const {
        return index < light.size() ? light[index] : circles;
    }
};

/// One sample of the blur's disc, as an offset in texels.
struct Tap {
    int x;
    int y;
    float distance;
    /// The number of texels that this sample stands for.
    float area;
};

/// The indices of the disc blur's output planes. Colour and alpha are multiplied by the weight plane. The
/// weight is small for a texel in focus, which would otherwise bleed into the blur beside it when the planes
/// are enlarged. The veil plane holds the fraction of each texel that blurred foreground covers. Only linear
/// RGBA has the three planes from `first_front_plane` on, which hold that foreground's colour.
enum BlurredPlane : std::uint8_t {
    red_plane,
    green_plane,
    blue_plane,
    alpha_plane,
    weight_plane,
    veil_plane,
    first_front_plane
};
template <class Pixel>
inline constexpr std::size_t blurred_planes = first_front_plane + (std::is_same_v<Pixel, LinearRgba> ? 3 : 0);

/// What is known of the sharp texels in one block. The blur uses it to leave out work that would add nothing.
struct BlockSummary {
    /// The least and the greatest signed radius among the circles of confusion.
    float low = 0;
    float high = 0;
    bool is_opaque = false;
    /// The light and the circle that all the block's texels have, if they are all the same.
    std::optional<std::array<float, 5>> uniform;

    [[nodiscard]] float widest() const { return greatest(-low, high); }
};

/// A summary of the texels that can add to a block's blur. The blur uses it to pick its radius and its
/// fastest loop.
struct Neighbourhood {
    /// No texel adds to the block's blur from farther away than this radius plus 1.
    float reach = 0;
    /// Whether any texel that adds to the blur may lie in front of one of the block's own.
    bool has_foreground = false;
    /// Whether all the texels that add to the blur are opaque, and whether they are all the same.
    bool is_opaque = true;
    bool is_uniform = true;

    /// Takes account of the block `other`, whose nearest texel is `gap` texels from the block that is
    /// blurred. It must be called for that block itself too.
    template <class Pixel> void add(const BlockSummary& blurred, const BlockSummary& other, float gap);
};

/// Returns the radius over which a block's texels can spread onto others, whatever the others' own circles
/// are.
template <class Pixel> float spread_of(const BlockSummary& block) {
    // In linear RGBA, a pair of texels uses the circle of the nearer one. So a texel behind the focal plane
    // never reaches farther than the other texel's own circle.
    return std::is_same_v<Pixel, LinearRgba> ? greatest(-block.low, 0) : block.widest();
}

/// Returns whether a circle of confusion with this radius adds anything to a texel that is `gap` texels away.
inline bool reaches(float radius, float gap) {
    constexpr float rounding = 1e-3F;
    return gap < radius + 1 + rounding;
}

/// A copy of a block's light and circles, which shows later which of its texels have changed. SavedBlocks
/// only says whether a block of one image differs. This copy has five planes, and `summarize` finds the
/// bounds of the change in them.
struct SavedTexels {
    SavedTexels(const SharpTexels& sharp, Rect block);

    using Plane = std::array<float, std::size_t{blur_block.width} * blur_block.height>;
    std::array<Plane, 5> planes;
};

/// Updates the summary of a block, and returns the bounds of the texels that differ from `before`.
Rect summarize(const SharpTexels& sharp, Rect block, const SavedTexels& before, BlockSummary& summary);

/// Blurs a block of texels, and returns whether that changed `blurred`. For `Color`, the discs are sampled
/// sparsely, and the input must have been reduced with `Emphasis::expanded`. For `LinearRgba`, every texel is
/// sampled, since a highlight would show each gap.
template <class Pixel>
bool blur_discs(const SharpTexels& sharp, Rect block, Neighbourhood around,
                std::span<ImageOf<float>> blurred);

} // namespace seedreel
