#pragma once

#include "core/base/math.hpp"

namespace seedreel {

/// A perspective camera. No solid may lie beyond `far`.
struct Camera {
    Vec3 eye;
    Vec3 right;
    Vec3 up;
    Vec3 forward;
    /// The focal length, in pixels.
    double focal_length = 1;
    /// The point of the frame that `forward` passes through, in pixels.
    Vec2 centre;
    /// The distances of the near and far planes along `forward`. Both are above 0.
    double near = 1;
    double far = 2;
    /// Whether solids may cross the near plane, which then clips them. Only a Band can be clipped, so a ball
    /// that comes close must be meshed as bands.
    bool clips = false;
    /// The corner of the part of the frame that is drawn, if that is only a tile. `centre` counts from this
    /// corner.
    Vec2 tile_origin = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    /// Returns how far a point lies in front of the eye, measured along `forward`.
    [[nodiscard]] double depth_of(Vec3 point) const { return dot(point - eye, forward); }

    /// Returns the vector from the eye through a point of the frame, scaled to reach a depth of 1.
    [[nodiscard]] Vec3 ray_through(Vec2 pixel) const {
        return forward + (right * (pixel.x - centre.x) + up * (centre.y - pixel.y)) * (1 / focal_length);
    }

    /// Returns the difference in inverse depth between the near and far planes. A point to which `project`
    /// gives some z has an inverse depth of `1 / far + z * inverse_depth_span()`.
    [[nodiscard]] double inverse_depth_span() const { return 1 / near - 1 / far; }

    /// Returns whether any part of a sphere may be in view. The view is the whole frame, even if only a tile
    /// is drawn.
    [[nodiscard]] bool may_see(Vec3 middle, double radius) const {
        const Vec3 offset = middle - eye;
        const auto within = [&](Vec3 axis, double half) {
            const Vec2 outward = normalized(Vec2{focal_length, -(half + 2)});
            return dot(outward, {std::abs(dot(offset, axis)), depth_of(middle)}) < radius;
        };
        return depth_of(middle) > -radius && within(right, centre.x + tile_origin.x) &&
               within(up, centre.y + tile_origin.y);
    }

    /// Projects a point of the world. The result's x and y are in pixels, and its z runs from 0 at `far` to 1
    /// at `near`. All three vary linearly across the projection of a flat face.
    [[nodiscard]] Vec3 project(Vec3 point) const {
        const Vec3 offset = point - eye;
        const double inverse_depth = 1 / dot(offset, forward);
        const double scale = focal_length * inverse_depth;
        return {centre.x + dot(offset, right) * scale, centre.y - dot(offset, up) * scale,
                (inverse_depth * far - 1) * (near / (far - near))};
    }

    friend bool operator==(const Camera&, const Camera&) = default;
};

/// Orthonormal axes at a point of the world: one points at the eye, and the other two point right and up.
/// Shaders are given normals in these axes.
struct ViewBasis {
    ViewBasis(const Camera& camera, Vec3 point)
        : to_eye(normalized(camera.eye - point)),
          right(normalized(camera.right - to_eye * dot(camera.right, to_eye))), up(cross(to_eye, right)) {}

    Vec3 to_eye;
    Vec3 right;
    Vec3 up;
};

} // namespace seedreel
