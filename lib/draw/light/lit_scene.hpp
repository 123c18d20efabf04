#pragma once

#include "core/base/float_math.hpp"
#include "core/image/plate.hpp"
#include "draw/geometry/draw_list.hpp"
#include "draw/light/materials.hpp"

namespace seedreel {

// What Mesa stores for lighting, and how a pixel's four samples become the surfaces that it sees.
//
// A sample is two words. The first has the normal's x and y in the view's basis, 10 bits each, and then the
// low 12 bits of a colour of 7 bits a channel. The second has the colour's other 9 bits, and then the depth:
// 23 bits, and 0 for none.

inline constexpr std::size_t block_side = ChangeMap::block;
inline constexpr std::size_t block_pixels = block_side * block_side;
inline constexpr unsigned stored_depth_shift = 9;

/// For each of the four samples, a word for each pixel of a block, row by row.
struct SurfaceSamples {
    using Words = std::array<AlignedArray<std::uint32_t, block_pixels>, 4>;
    Words first;
    Words second;
};

/// One surface in each pixel of a block: the mean of the samples that see it.
struct VisibleSurfaces {
    /// The share of the pixel; 0 where there is none.
    AlignedArray<float, block_pixels> coverage;
    /// Along the camera's forward axis.
    AlignedArray<float, block_pixels> distance;
    AlignedArray<float, block_pixels> normal_x;
    AlignedArray<float, block_pixels> normal_y;
    /// Seven bits a channel, with red in the lowest.
    AlignedArray<std::uint32_t, block_pixels> color;
};

/// One over the distance is `far + step` times the stored depth.
struct DepthScale {
    float far;
    float step;
    /// Samples whose distances differ by less than this share are taken for one surface.
    float tolerance;
};

/// For each pixel, by how many radians the normals of its samples differ, where they lie on one surface.
using NormalRanges = AlignedArray<float, block_pixels>;
void find_normal_ranges(const SurfaceSamples& samples, NormalRanges& ranges);

/// Finds the nearest surface in each pixel, and removes its samples. With `takes_all` it counts the others as
/// its own too. Returns whether any are left.
bool take_nearest_layer(SurfaceSamples& samples, DepthScale scale, bool takes_all, VisibleSurfaces& surfaces);

/// A list's camera, studio and fog, in the light's axes and in the form that the loops over points need.
struct LitScene {
    /// The list must have a studio.
    LitScene(const DrawList& list, bool keeps_highlights);

    /// From the eye through a point of the frame, as far as a depth of 1.
    [[nodiscard]] SEEDREEL_INLINE Float3 ray_through(float x, float y) const {
        return corner_ray + ray_right * x + ray_down * y;
    }

    /// In an order that does not depend on the list's, with each body's together.
    [[nodiscard]] static std::vector<Capsule> capsules_of(const DrawList& list);

    Room room;
    /// As in Shading.
    std::optional<Material> material;
    float softness;

    Float3 eye;
    Float3 right;
    Float3 corner_ray;
    Float3 ray_right;
    Float3 ray_down;
    DepthScale depth_scale;
    /// By how many radians a solid's normal turns from one pixel to the next, at a distance of 1.
    float turn_per_pixel;
    /// How far the eye is in front of the backdrop; 0 if there is none to see.
    float eye_height = 0;

    /// In the room's levels, with premultiplied alpha.
    Float3 background;
    bool is_opaque;
    /// The distances between which the fog gathers, and how far it then hides a solid.
    float fog_near;
    float fog_far;
    float fog;
};

} // namespace seedreel
