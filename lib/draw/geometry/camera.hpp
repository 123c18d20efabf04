#pragma once

#include "core/base/math.hpp"

namespace seedreel {

/// A perspective view. No solid may lie beyond `far`.
struct Camera {
    Vec3 eye;
    Vec3 right;
    Vec3 up;
    Vec3 forward;
    /// In pixels.
    double focal_length = 1;
    Vec2 centre;
    /// Distances along `forward`, above 0.
    double near = 1;
    double far = 2;
    /// Whether solids may come nearer than `near`, where they are then cut. Only bands may, not balls.
    bool clips = false;

    /// How far a point lies along `forward`.
    [[nodiscard]] double depth_of(Vec3 point) const { return dot(point - eye, forward); }

    /// From the eye through a point of the frame, as far as a depth of 1.
    [[nodiscard]] Vec3 ray_through(Vec2 pixel) const {
        return forward + (right * (pixel.x - centre.x) + up * (centre.y - pixel.y)) * (1 / focal_length);
    }

    /// One over the depth is `1 / far` where `project` gives a z of 0, and this much more where it gives 1.
    [[nodiscard]] double inverse_depth_span() const { return 1 / near - 1 / far; }

    /// Whether any of a sphere may be in a frame of twice `centre`.
    [[nodiscard]] bool may_see(Vec3 middle, double radius) const {
        const Vec3 offset = middle - eye;
        const auto within = [&](Vec3 axis, double half) {
            const Vec2 outward = normalized(Vec2{focal_length, -(half + 2)});
            return dot(outward, {std::abs(dot(offset, axis)), depth_of(middle)}) < radius;
        };
        return depth_of(middle) > -radius && within(right, centre.x) && within(up, centre.y);
    }

    /// x and y in pixels, and z from 0 at `far` to 1 at `near`. All three are linear across a flat face.
    [[nodiscard]] Vec3 project(Vec3 point) const {
        const Vec3 offset = point - eye;
        const double inverse_depth = 1 / dot(offset, forward);
        const double scale = focal_length * inverse_depth;
        return {centre.x + dot(offset, right) * scale, centre.y - dot(offset, up) * scale,
                (inverse_depth * far - 1) * (near / (far - near))};
    }

    friend bool operator==(const Camera&, const Camera&) = default;
};

/// Right and up, at right angles to the ray from a point to the eye. Shaders are given normals in these axes.
struct ViewBasis {
    ViewBasis(const Camera& camera, Vec3 point)
        : to_eye(normalized(camera.eye - point)),
          right(normalized(camera.right - to_eye * dot(camera.right, to_eye))), up(cross(to_eye, right)) {}

    Vec3 to_eye;
    Vec3 right;
    Vec3 up;
};

} // namespace seedreel
