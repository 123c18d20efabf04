#pragma once

// This is the blur that depth of field uses: each texel of a reduced image gathers the circles of confusion
// that cover it.
//
// A neighbour that is nearer to the camera than a texel spreads over it, by the neighbour's circle. A
// neighbour that is as far or farther is gathered over the texel's circle instead. So a sharp edge gets no
// halo, and a blurred edge in front becomes translucent.

#include "post/lens/reduced_image.hpp"

namespace seedreel {

/// The number of adjacent texels in a row that are blurred together.
inline constexpr int run_length = 32;
/// The greatest distance, in texels, that any circle of confusion reaches.
inline constexpr int widest_reach = 17;

/// The input of the disc blur. `light` is the reduced image, `circles` holds the signed radius of each
/// texel's circle of confusion, and `densities` holds 1 divided by that circle's area in texels. All planes
/// have the same margin, which is wide enough that the blur never reads outside them.
struct SharpTexels {
    LightPlanes light;
    ImageOf<float> circles;
    ImageOf<float> densities;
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

/// The least and the greatest signed radius among the circles of confusion in a block of texels.
struct CircleRange {
    float low = 0;
    float high = 0;

    [[nodiscard]] float widest() const { return greatest(-low, high); }
};

/// What the circles around a block mean for its blur. Samples that cannot add anything are left out.
struct Surroundings {
    /// No texel adds to the block's blur from farther away than this radius plus 1.
    float reach = 0;
    /// Whether any texel that adds to the blur may lie in front of one of the block's own.
    bool has_foreground = false;

    /// Takes account of a block with the circles `other`, whose nearest texel is `gap` texels from the block
    /// with the circles `own`. It must be called for the block itself too.
    template <class Pixel> void add(CircleRange own, CircleRange other, float gap);
};

/// Returns the radius over which a block's texels can spread onto others, whatever the others' own circles
/// are.
template <class Pixel> float spread_of(CircleRange circles) {
    // In linear RGBA, a pair of texels uses the circle of the nearer one. So a texel behind the focal plane
    // never reaches farther than the other texel's own circle.
    return std::is_same_v<Pixel, LinearRgba> ? greatest(-circles.low, 0) : circles.widest();
}

/// Returns whether a circle of confusion with this radius adds anything to a texel that is `gap` texels away.
inline bool reaches(float radius, float gap) {
    constexpr float rounding = 1e-3F;
    return gap < radius + 1 + rounding;
}

/// Blurs a block of texels that is `run_length` wide. For `Color`, the discs are sampled sparsely, and the
/// input must have been reduced with `Emphasis::expanded`. For `LinearRgba`, every texel is sampled, since a
/// highlight would show each gap.
template <class Pixel>
void blur_discs(const SharpTexels& sharp, Rect block, Surroundings around, std::span<ImageOf<float>> blurred);

} // namespace seedreel
