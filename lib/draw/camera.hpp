#pragma once

#include "base/math.hpp"

namespace seedreel {

/// A perspective view. Every solid must lie between `near` and `far`.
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
