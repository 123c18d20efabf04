#pragma once

// The inputs of the lighting: the surfaces that are found from a pixel's four samples, and the scene's
// constants.

#include "core/base/float_math.hpp"
#include "core/image/plate.hpp"
#include "draw/geometry/draw_list.hpp"
#include "draw/geometry/samples.hpp"
#include "draw/light/materials.hpp"

namespace seedreel {

/// One depth layer of a block. It holds one surface for each pixel, which is the mean of the samples that see
/// that surface.
struct VisibleSurfaces {
    /// The fraction of each pixel that the surface covers, or 0 if the pixel has no surface in this layer.
    AlignedArray<float, block_pixels> coverage;
    /// The surface's distance from the eye, along the camera's forward axis.
    AlignedArray<float, block_pixels> distance;
    AlignedArray<float, block_pixels> normal_x;
    AlignedArray<float, block_pixels> normal_y;
    /// The surface's colour, packed with 7 bits a channel and red in the lowest bits.
    AlignedArray<std::uint32_t, block_pixels> color;
};

/// The conversion from a sample's stored depth to inverse depth, which is `far + step * stored depth`.
struct DepthScale {
    static DepthScale of(const Camera& camera) {
        constexpr double pixels_of_depth = 5;
        return {static_cast<float>(1 / camera.far), static_cast<float>(camera.inverse_depth_span() * 0x1p-23),
                static_cast<float>(pixels_of_depth / camera.focal_length)};
    }

    float far;
    float step;
    /// Samples whose distances differ by less than this fraction are treated as one surface.
    float tolerance;
};

/// The angle in radians by which the normal varies within each pixel of a block. Only samples on the same
/// surface are compared.
using NormalRanges = AlignedArray<float, block_pixels>;
void find_normal_ranges(const BlockSamples& samples, NormalRanges& ranges);

/// Writes each pixel's nearest surface to `surfaces`, and removes that surface's samples from `samples`. With
/// `takes_all`, the remaining samples count towards its coverage too. Returns whether any samples remain.
bool take_nearest_layer(BlockSamples& samples, DepthScale scale, bool takes_all, VisibleSurfaces& surfaces);

/// A draw list's camera, studio and fog, converted to the light's axes and to the form that the lighting
/// loops need.
struct LitScene {
    /// Reads the scene's constants from `list`, which must have a studio.
    LitScene(const DrawList& list, bool keeps_highlights);

    /// Returns the vector from the eye through a point of the frame, scaled to reach a depth of 1.
    [[nodiscard]] SEEDREEL_INLINE Float3 ray_through(float x, float y) const {
        return corner_ray + ray_right * x + ray_down * y;
    }

    /// Returns the list's occluders as capsules in the light's axes. They are sorted, so their order does not
    /// depend on the list's, and each body's capsules are adjacent.
    [[nodiscard]] static std::vector<Capsule> capsules_of(const DrawList& list);

    Room room;
    /// The material of all solids. It is empty if materials are mixed, and each sample's colour then encodes
    /// one.
    std::optional<Material> material;
    float softness;

    Float3 eye;
    Float3 right;
    Float3 corner_ray;
    Float3 ray_right;
    Float3 ray_down;
    DepthScale depth_scale;
    /// The angle in radians by which a typical solid's normal turns from one pixel to the next, at a distance
    /// of 1.
    float turn_per_pixel;
    /// The distance from the backdrop to the eye. It is 0 if there is no backdrop, or the eye is behind it.
    float eye_height = 0;

    /// The background colour, encoded as `room.levels` says, with premultiplied alpha.
    Float3 background;
    bool is_opaque;
    /// The distances at which the fog's range begins and ends.
    float fog_near;
    float fog_far;
    /// The fog's opacity at `fog_far`, from 0 to 1.
    float fog;
};

} // namespace seedreel
