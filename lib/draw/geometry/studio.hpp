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
    /// The id of the body that the capsule belongs to. Capsules of one body overlap, so their shadows are not
    /// added together.
    std::int64_t body = 0;
    Material material = Material::plastic;
};

/// An infinite wall or floor that receives shadows. It lies behind all solids, and is visible only from its
/// front.
struct ShadowCatcher {
    Vec3 point;
    Vec3 normal;

    /// Returns the plane's inverse depth at a point of the frame, or 0 if the plane is not visible there.
    [[nodiscard]] double inverse_depth_at(const Camera& camera, Vec2 pixel) const {
        const double height = dot(camera.eye - point, normal);
        return height > 0 ? std::max(-dot(camera.ray_through(pixel), normal) / height, 0.0) : 0;
    }
};

/// Returns `v` rotated about the y axis, clockwise as seen from above. `turn` is the angle's cosine and sine.
inline Vec3 turned_about_y(Vec3 v, Vec2 turn) {
    return {v.x * turn.x - v.z * turn.y, v.y, v.z * turn.x + v.x * turn.y};
}

struct Environment {
    /// The environment map. If it is null, the room is a photographer's studio that turns with the key light.
    std::shared_ptr<const Panorama> panorama;
    /// The panorama's rotation about the y axis, as the cosine and sine that `turned_about_y` takes.
    Vec2 turn{1, 0};
    double strength = 1;
    /// The degree, from 0 to 1, to which the key light represents the panorama's brightest source. The key
    /// light's shadows hide that share of the source's light too.
    double key_is_source = 0;
};

/// Returns how much a ray widens per unit of distance, after a surface with this roughness reflects it.
template <class Real> constexpr Real reflection_spread(Real roughness) {
    return static_cast<Real>(0.015) + static_cast<Real>(0.55) * roughness;
}

// NOLINTBEGIN(readability-redundant-member-init): literals may leave members out
/// The settings of studio lighting, in which a key light and a surrounding room light the solids. The
/// lighting is computed in linear light.
struct Studio {
    /// A unit vector towards the key light.
    Vec3 light{0, 1, 0};
    Float3 light_color = {};
    double light_strength = 1;
    Environment environment = {};
    /// The softness of shadows, as the tangent of the key light's angular radius.
    double softness = 0;
    double roughness = 0;
    /// The typical radius of the solids. It is used to estimate how fast their normals turn from pixel to
    /// pixel.
    double radius = 1;
    std::optional<ShadowCatcher> backdrop = std::nullopt;
};
// NOLINTEND(readability-redundant-member-init)

} // namespace seedreel
