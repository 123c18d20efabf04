#pragma once

#include "draw/draw_list.hpp"
#include "light/materials.hpp"
#include "light/surface_samples.hpp"

namespace seedreel {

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
