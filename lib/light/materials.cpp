#include "light/materials.hpp"

#include "image/light.hpp"
#include "light/panorama_materials.hpp"
#include "light/studio_materials.hpp"

namespace seedreel {
namespace {

/// How bright a glowing neighbour is, as a share of its colour.
constexpr float emission = 4.5F;

/// Leaves all below the knee as it is. Above it, all channels are scaled alike, which keeps the hue, and what
/// is very bright pales towards white.
SEEDREEL_INLINE Float3 tone_mapped(Float3 light) {
    constexpr float knee = 0.8F;
    const float peak = greatest(greatest(light), knee);
    const float shown = 1 - squared(1 - knee) / (peak + 1 - 2 * knee);
    return mixed(grey(shown), light * (shown / peak), 1 / (1 + 0.4F * (peak - shown)));
}

/// Within two levels of sRGB's curve.
SEEDREEL_INLINE float encoded(float light) {
    light = unit_clamp(light);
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
    const Float3 key = Float3{0.62F, 0.58F, 0.50F} * (eased(room.backdrop.z * 3) * room.shadow_depth);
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
