#pragma once

#include "core/image/color.hpp"
#include "draw/geometry/camera.hpp"
#include "draw/geometry/solids.hpp"
#include "draw/panorama/panorama.hpp"

#include <memory>
#include <optional>

namespace seedreel {

/// A capsule that stands in for a solid where it casts a shadow, or is mirrored.
struct Occluder {
    Vec3 from;
    Vec3 to;
    double radius = 0;
    Color color;
    /// Capsules of one body overlap, so their shadows do not add up.
    std::int64_t body = 0;
    Material material = Material::plastic;
};

/// An endless wall or floor. It lies behind all solids, and shows only from its front.
struct ShadowCatcher {
    Vec3 point;
    Vec3 normal;

    /// One over its distance along the camera's `forward`, at a point of the frame; 0 where it is not seen.
    [[nodiscard]] double inverse_depth_at(const Camera& camera, Vec2 pixel) const {
        const double height = dot(camera.eye - point, normal);
        return height > 0 ? std::max(-dot(camera.ray_through(pixel), normal) / height, 0.0) : 0;
    }
};

/// A vector turned clockwise as seen from above, by an angle's cosine and sine.
inline Vec3 turned_about_y(Vec3 v, Vec2 turn) {
    return {v.x * turn.x - v.z * turn.y, v.y, v.z * turn.x + v.x * turn.y};
}

struct Environment {
    /// Without one, the room is a photographer's studio that turns with the key light.
    std::shared_ptr<const Panorama> panorama;
    /// For `turned_about_y`.
    Vec2 turn{1, 0};
    double strength = 1;
    /// How far the key light stands for its brightest source, whose light the same shadows then hide: 0 to 1.
    double key_is_source = 0;
};

// NOLINTBEGIN(readability-redundant-member-init): literals may leave members out
/// A key light and a room, which light solids in linear light.
struct Studio {
    /// A unit vector towards the key light.
    Vec3 light{0, 1, 0};
    Float3 light_color = {};
    double light_strength = 1;
    Environment environment = {};
    /// The tangent of the light's angular radius.
    double softness = 0;
    double roughness = 0;
    /// The usual radius of the solids, which says how fast their normals turn from pixel to pixel.
    double radius = 1;
    std::optional<ShadowCatcher> backdrop = std::nullopt;
};
// NOLINTEND(readability-redundant-member-init)

} // namespace seedreel
