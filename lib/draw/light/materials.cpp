#include "draw/light/materials.hpp"

#include "core/image/pixel_types.hpp"

namespace seedreel {

// Materials in the studio that a scene has until it names a panorama.

inline constexpr Float3 sky_color{0.40F, 0.44F, 0.52F};

/// The edge of a lamp: 0 outside, and 1 where `inside` is well above 0.
SEEDREEL_INLINE float lamp(float inside, float per_width) { return smoothstep(0.5F + inside * per_width); }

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
    return mix(floor, walls, lamp(height, sharp)) * (IsMetal ? 0.7F : 1) +
           Float3{1, 0.98F, 0.96F} * (lamps * (IsMetal ? 1.35F : 1)) +
           room.key * (20 * key * key_light * focus * focus);
}

/// Lambert's diffuse light. Light that has bounced between like surfaces is more saturated, which takes
/// yellow's shade towards amber and away from olive.
SEEDREEL_INLINE Float3 diffuse(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 normal = points.normal[i];
    const Float3 albedo = points.albedo[i];
    const float lit = smoothstep(normal.z * 4 + 0.35F) * (0.12F + 0.88F * greatest(normal.z, 0)) *
                      points.key_light[i] * (1 - 0.3F * squared(points.sky.share[i]));
    const float direct = lit * room.key_presence;
    const float towards_backdrop =
        greatest(0.3F * dot(room.backdrop, room.backdrop) - 0.5F * dot(normal, room.backdrop), 0);
    // A fill light above the eye gives shape to the side that the key light misses.
    const float fill = squared(greatest(dot(normal, unit(points.to_eye[i] + room.up * 0.7F)), 0));
    const Float3 open = sky_color * (0.5F + 0.22F * dot(normal, room.up)) +
                        room.background * (0.2F * (1 - direct)) + grey(0.36F * fill * (1 - 0.75F * direct));
    const Float3 ambient = mix(open, room.background * 0.5F, towards_backdrop) * (1 - points.sky.share[i]) +
                           points.sky.color[i] * bounce;
    const Float3 hue = albedo * (1 / (greatest(albedo) + 1e-4F));
    return albedo * (room.key * lit + ambient * mix(grey(1), hue, 0.5F * (1 - direct)) * 1.1F);
}

template <Material Finish>
SEEDREEL_INLINE Float3 studio_radiance(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 albedo = points.albedo[i];
    const float facing = saturate(dot(points.normal[i], points.to_eye[i]));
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
        (0.12F + 0.88F * smoothstep(3.2F * facing - 0.3F));
    const float glancing = fresnel(facing) * (1 - 0.7F * room.roughness);
    if constexpr (is_metal) {
        const Float3 mirrored =
            seen * ((1 - points.mirrored.share[i]) * (0.4F + 0.6F * open)) + points.mirrored.color[i];
        return mix(albedo, grey(1), 0.7F * glancing) * mirrored +
               diffuse(room, points, i) * (0.08F + 0.4F * room.roughness);
    }
    if constexpr (Finish == Material::glow) {
        return glow_of(albedo, facing);
    }
    const float mirror = 0.05F + 0.5F * glancing;
    return diffuse(room, points, i) * (1 - mirror) +
           (seen * (open * open) + points.sky.color[i] * bounce) * mirror;
}

// Materials in a panorama's light.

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
    const Float3 open = mix(all - direct, room.background * room.ambient, towards_backdrop);
    return (room.key * towards_key + direct) * points.key_light[i] +
           open * (1 - 0.85F * points.sky.share[i]) + points.sky.color[i] * room.ambient * 0.75F;
}

template <Material Finish>
SEEDREEL_INLINE Float3 panorama_radiance(const Room& room, const LitPoints& points, std::size_t i) {
    const Float3 albedo = points.albedo[i];
    const float facing = saturate(dot(points.normal[i], points.to_eye[i]));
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
        smoothstep(4 * points.reflection.z[i] - 2.8F) * least(greatest(room.shadowed_source) * 4, 0.85F);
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
        return mix(albedo, grey(1), 0.6F * glancing) * (beyond * (1 - points.mirrored.share[i]) + neighbour);
    }
    const float mirror = 0.045F + 0.6F * glancing;
    return diffuse * (1 - mirror) + (seen * open + points.sky.color[i] * room.ambient) * mirror;
}

namespace {

/// How bright a glowing neighbour is, as a share of its colour.
constexpr float emission = 4.5F;

/// Leaves all below the knee as it is. Above it, all channels are scaled alike, which keeps the hue, and what
/// is very bright pales towards white.
SEEDREEL_INLINE Float3 tone_mapped(Float3 light) {
    constexpr float knee = 0.8F;
    const float peak = greatest(greatest(light), knee);
    const float shown = 1 - squared(1 - knee) / (peak + 1 - 2 * knee);
    return mix(grey(shown), light * (shown / peak), 1 / (1 + 0.4F * (peak - shown)));
}

/// Within two levels of sRGB's curve.
SEEDREEL_INLINE float encoded(float light) {
    light = saturate(light);
    const float root = std::sqrt(light);
    return 255 * root * (1.18F - 0.178F * root) * light / (light + 0.0019F);
}

SEEDREEL_INLINE Float3 encoded(Float3 light) {
    return {encoded(light.x), encoded(light.y), encoded(light.z)};
}

template <Material Finish>
SEEDREEL_INLINE void shade_as(Room room, const LitPoints& __restrict points,
                              PointTriples& __restrict levels) {
    const std::size_t count = points.padded_count();
    if (room.levels == Levels::muted) {
        for (std::size_t i = 0; i < count; ++i) {
            levels.set(i, encoded(tone_mapped(studio_radiance<Finish>(room, points, i))));
        }
        return;
    }
    for (std::size_t i = 0; i < count && room.panorama != nullptr; ++i) {
        levels.set(i, panorama_radiance<Finish>(room, points, i));
    }
    // The studio's own lamps are all broad, and the lens needs a small one to make a disc of.
    constexpr float glint = Finish == Material::metal ? 1 : (Finish == Material::plastic ? 0.05F : 0);
    for (std::size_t i = 0; i < count && room.panorama == nullptr; ++i) {
        const Float3 tint = Finish == Material::metal ? points.albedo[i] : grey(1);
        levels.set(i, studio_radiance<Finish>(room, points, i) + key_glint(room, points, i) * tint * glint);
    }
    const float gain = Finish == Material::glow ? tone_white : 1;
    for (std::size_t i = 0; i < count && room.levels == Levels::toned; ++i) {
        levels.set(i, srgb_levels(tone_curve(levels[i] * gain)));
    }
    for (std::size_t i = 0; i < count && room.levels == Levels::roots; ++i) {
        levels.set(i, roots(levels[i] * gain) * 255);
    }
}

SEEDREEL_VECTOR_CODE void shade_as_material(Room room, Material material, const LitPoints& __restrict points,
                                            PointTriples& __restrict levels) {
    switch (material) {
    case Material::plastic:
        shade_as<Material::plastic>(room, points, levels);
        break;
    case Material::metal:
        shade_as<Material::metal>(room, points, levels);
        break;
    case Material::clay:
        shade_as<Material::clay>(room, points, levels);
        break;
    case Material::glow:
        shade_as<Material::glow>(room, points, levels);
        break;
    }
}

SEEDREEL_VECTOR_CODE void shade_as_backdrop(Room room, bool glows, const LitPoints& __restrict points,
                                            PointTriples& __restrict change) {
    // The key light's share of all that falls on it.
    const Float3 key = Float3{0.62F, 0.58F, 0.50F} * (smoothstep(room.backdrop.z * 3) * room.shadow_depth);
    // Even a black wall shows some of a glow.
    const Float3 neighbours =
        glows ? (room.background * 0.5F + grey(0.06F)) * emission : room.background * (0.8F * bounce);
    const auto levels_of = [has_roots = room.levels == Levels::roots](Float3 light) {
        return has_roots ? roots(light) * 255 : encoded(light);
    };
    const Float3 plain = levels_of(room.background);
    for (std::size_t i = 0, count = points.padded_count(); i < count; ++i) {
        const Float3 lost =
            key * (1 - points.key_light[i]) +
            (grey(1) - key * 0.75F) * (points.sky.share[i] * (0.6F + 0.3F * points.key_light[i]));
        change.set(i,
                   levels_of(room.background * (grey(1) - lost) + neighbours * points.sky.color[i]) - plain);
    }
}

} // namespace

void shade_solids(const Room& room, Material material, const LitPoints& points, PointTriples& levels) {
    shade_as_material(room, material, points, levels);
}

void shade_backdrop(const Room& room, bool glows, const LitPoints& points, PointTriples& change) {
    shade_as_backdrop(room, glows, points, change);
}

} // namespace seedreel
