#pragma once

// Materials in a panorama's light.

#include "light/materials.hpp"

namespace seedreel {

/// The key light as a mirrored ray sees it. Spread makes it wider and dimmer, and keeps its energy, so a
/// glint does not flicker as it crosses pixels.
SEEDREEL_INLINE Float3 key_glint(const Room& room, const LitPoints& points, std::size_t i) {
    const float per_area = 1 / (squared(room.key_size) + 8 * squared(blur_of(points.spread[i])));
    const float inside = greatest(1 - 2 * (1 - points.reflection.z[i]) * per_area, 0);
    return room.key * (3 * inside * inside * per_area * points.key_light[i]);
}

/// The light that falls on a point, from the key light, the room and its neighbours.
SEEDREEL_INLINE Float3 incident_light(const Room& room, const LitPoints& points, std::size_t i) {
    const float towards_key = greatest(points.normal.z[i], 0);
    const Float3 all = points.irradiance[i];
    const Float3 source = room.shadowed_source * towards_key;
    const Float3 direct{least(source.x, all.x), least(source.y, all.y), least(source.z, all.z)};
    const float towards_backdrop =
        greatest(0.3F * dot(room.backdrop, room.backdrop) - 0.5F * dot(points.normal[i], room.backdrop), 0);
    const Float3 open = mixed(all - direct, room.background * room.ambient, towards_backdrop);
    return (room.key * towards_key + direct) * points.key_light[i] +
           open * (1 - 0.85F * points.sky.share[i]) + points.sky.color[i] * room.ambient * 0.75F;
}

template <Material Finish>
SEEDREEL_INLINE Float3 panorama_radiance(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 albedo = points.albedo[i];
    const float facing = unit_clamp(dot(points.normal[i], points.to_eye[i]));
    if constexpr (Finish == Material::glow) {
        return glow_of(albedo, facing);
    }
    const Float3 diffuse = albedo * incident_light(room, points, i);
    if constexpr (Finish == Material::clay) {
        return diffuse;
    }
    const float open = 1 - points.sky.share[i];
    // What hides the key light hides the room around it too.
    const float near_key =
        eased(4 * points.reflection.z[i] - 2.8F) * least(greatest(room.shadowed_source) * 4, 0.85F);
    const Float3 mirrored =
        points.radiance[i] * (1 - near_key * (1 - points.key_light[i])) + key_glint(room, points, i);
    // At the very rim, a sun would lie in less than a pixel, and break up into beads.
    const float brightest = 2 + 4000 * squared(facing * facing * facing);
    const Float3 seen = mirrored * (brightest / greatest(greatest(mirrored), brightest));
    const float glancing = fresnel(facing) * (1 - 0.7F * room.roughness);
    if constexpr (Finish == Material::metal) {
        // Pipes that are too far off to be mirrored one by one still tint and dim the room.
        const Float3 beyond = seen * (0.45F + 0.55F * open) + points.sky.color[i] * room.ambient * 0.35F;
        const Float3 neighbour =
            points.mirrored.color[i] * (points.second_radiance[i] * 0.6F + room.ambient * 0.12F);
        return mixed(albedo, grey(1), 0.6F * glancing) *
               (beyond * (1 - points.mirrored.share[i]) + neighbour);
    }
    const float mirror = 0.045F + 0.6F * glancing;
    return diffuse * (1 - mirror) + (seen * open + points.sky.color[i] * room.ambient) * mirror;
}

} // namespace seedreel
