#pragma once

#include "base/math.hpp"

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
        const double nearness = 1 / dot(offset, forward);
        const double scale = focal_length * nearness;
        return {centre.x + dot(offset, right) * scale, centre.y - dot(offset, up) * scale,
                (nearness * far - 1) * (near / (far - near))};
    }
};

} // namespace seedreel
