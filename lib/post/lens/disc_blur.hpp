#pragma once

// The heart of depth of field: each texel of a reduced frame gathers the discs that cover it.
//
// What is nearer than a texel spreads over it by its own circle. What is as far or farther is gathered over
// the texel's circle, and never spreads over it. So a sharp edge gets no halo, and a blurred one in front
// turns see-through.

#include "post/lens/reduced_image.hpp"

namespace seedreel {

/// Texels are blurred in runs of this many, and no circle reaches further than `widest_reach`.
inline constexpr int run_length = 32;
inline constexpr int widest_reach = 17;

/// The reduced frame, the signed radius of each texel's circle, and one over the number of texels in that.
/// All have one margin, which a run and its circles cannot leave.
struct SharpTexels {
    LightPlanes light;
    ImageOf<float> circles;
    ImageOf<float> densities;
};

/// The planes of the result. The light is multiplied by a weight, which is small for a sharp texel, or that
/// would spread onto the blur beside it when the planes are enlarged. The veil is how much of a texel is
/// hidden by blurred things in front. Only Light has the last three, which are the light of those things.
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

/// Blurs a block that is one run wide. No circle near it is larger than `reach`. A frame of Color is sampled
/// sparsely, and its light is expanded. Light takes every texel, since a glint would show each gap.
template <class Pixel>
void blur_discs(const SharpTexels& sharp, Rect block, float reach, std::span<ImageOf<float>> blurred);

} // namespace seedreel
