#pragma once

// Materials in the studio that a scene has until it names a panorama.

#include "light/materials.hpp"

namespace seedreel {

inline constexpr Float3 sky_color{0.40F, 0.44F, 0.52F};

/// The edge of a lamp: 0 outside, and 1 where `inside` is well above 0.
SEEDREEL_INLINE float lamp(float inside, float per_width) { return eased(0.5F + inside * per_width); }

/// What a ray sees. A pipe mirrors just one cone of directions, so the lamps are long: a ring for level
/// pipes, and strips for upright ones.
template <bool IsMetal>
SEEDREEL_INLINE Float3 environment(const Room& room, Float3 ray, float spread, float key_light) {
    const float sharp = 0.5F / spread;
    const float height = dot(ray, room.up);
    const float ahead = dot(ray, room.ahead);
    const float side = dot(ray, room.side);
    const float level = 1 / std::sqrt(ahead * ahead + side * side + 1e-4F);

    const float pool = lamp(0.13F - std::abs(height + 0.68F), 0.4F * sharp);
    const Float3 floor = (room.background * 0.5F + grey(0.06F)) * (0.1F - 0.9F * least(height, 0)) +
                         Float3{0.5F, 0.42F, 0.34F} * pool;
    const Float3 walls = sky_color * (0.25F + 1.25F * greatest(height, 0) +
                                      0.9F * squared(greatest(1 - 5 * std::abs(height), 0)));
    const float upright = lamp(0.6F - std::abs(height - 0.05F), 0.5F * sharp);
    const float front_strip = lamp(0.2F - std::abs(side * level), sharp) * (ahead > 0 ? 4.5F : 2.5F);
    const float side_strips = lamp(0.17F - std::abs(ahead * level + 0.1F), sharp) * (side > 0 ? 3.2F : 1.6F);
    // On plastic, which shows little else of the room, a thin and even ring would look painted on.
    const float ring = IsMetal ? lamp(0.1F - std::abs(height - 0.62F), 1.3F * sharp)
                               : lamp(0.17F - std::abs(height - 0.66F), 0.7F * sharp) *
                                     (0.65F + 0.5F * ahead + 0.9F * (height - 0.66F));
    const float key = lamp(ray.z - 0.955F, 3 * sharp);
    // A wider lamp is a dimmer one.
    const float focus = 1 / (1 + 2.5F * spread);
    const float lamps =
        (upright * (front_strip + side_strips) + 3.8F * ring) * (0.45F + 0.55F * key_light) * focus;
    // Metal reads as polished only between deep darks and hot glints.
    return mixed(floor, walls, lamp(height, sharp)) * (IsMetal ? 0.7F : 1) +
           Float3{1, 0.98F, 0.96F} * (lamps * (IsMetal ? 1.35F : 1)) +
           room.key * (20 * key * key_light * focus * focus);
}

/// Lambert's diffuse light. Light that has bounced between like surfaces is more saturated, which takes
/// yellow's shade towards amber and away from olive.
SEEDREEL_INLINE Float3 diffuse(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 normal = points.normal[i];
    const Float3 albedo = points.albedo[i];
    const float lit = eased(normal.z * 4 + 0.35F) * (0.12F + 0.88F * greatest(normal.z, 0)) *
                      points.key_light[i] * (1 - 0.3F * squared(points.sky.share[i]));
    const float direct = lit * room.key_presence;
    const float towards_backdrop =
        greatest(0.3F * dot(room.backdrop, room.backdrop) - 0.5F * dot(normal, room.backdrop), 0);
    // A fill light above the eye gives shape to the side that the key light misses.
    const float fill = squared(greatest(dot(normal, unit(points.to_eye[i] + room.up * 0.7F)), 0));
    const Float3 open = sky_color * (0.5F + 0.22F * dot(normal, room.up)) +
                        room.background * (0.2F * (1 - direct)) + grey(0.36F * fill * (1 - 0.75F * direct));
    const Float3 ambient = mixed(open, room.background * 0.5F, towards_backdrop) * (1 - points.sky.share[i]) +
                           points.sky.color[i] * bounce;
    const Float3 hue = albedo * (1 / (greatest(albedo) + 1e-4F));
    return albedo * (room.key * lit + ambient * mixed(grey(1), hue, 0.5F * (1 - direct)) * 1.1F);
}

template <Material Finish>
SEEDREEL_INLINE Float3 studio_radiance(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 albedo = points.albedo[i];
    const float facing = unit_clamp(dot(points.normal[i], points.to_eye[i]));
    const float open = 1 - points.sky.share[i];
    if constexpr (Finish == Material::clay) {
        // Rough surfaces are flatter than Lambert's, with a pale rim.
        return diffuse(room, points, i) * (1 + 0.3F * squared(1 - facing)) +
               grey(0.05F * squared(squared(1 - facing)) * open);
    }
    // At the very rim, the whole room is squeezed into less than a pixel.
    constexpr bool is_metal = Finish == Material::metal;
    const Float3 seen =
        environment<is_metal>(room, points.reflection[i], points.spread[i], points.key_light[i]) *
        (0.12F + 0.88F * eased(3.2F * facing - 0.3F));
    const float glancing = fresnel(facing) * (1 - 0.7F * room.roughness);
    if constexpr (is_metal) {
        const Float3 mirrored =
            seen * ((1 - points.mirrored.share[i]) * (0.4F + 0.6F * open)) + points.mirrored.color[i];
        return mixed(albedo, grey(1), 0.7F * glancing) * mirrored +
               diffuse(room, points, i) * (0.08F + 0.4F * room.roughness);
    }
    if constexpr (Finish == Material::glow) {
        return glow_of(albedo, facing);
    }
    const float mirror = 0.05F + 0.5F * glancing;
    return diffuse(room, points, i) * (1 - mirror) +
           (seen * (open * open) + points.sky.color[i] * bounce) * mirror;
}

} // namespace seedreel
