#include "light/lit_scene.hpp"

#include "image/light.hpp"
#include "image/srgb.hpp"

namespace seedreel {
namespace {

/// Turns the world's directions into the light's axes, where x is level.
class LightAxes {
public:
    explicit LightAxes(Vec3 light) : z_(light), x_(normalized(cross({0, 1, 0}, light))), y_(cross(z_, x_)) {}

    [[nodiscard]] Float3 operator()(Vec3 v) const { return to_floats({dot(v, x_), dot(v, y_), dot(v, z_)}); }
    [[nodiscard]] Vec3 level_ahead() const { return cross(x_, {0, 1, 0}); }

private:
    Vec3 z_;
    Vec3 x_;
    Vec3 y_;
};

Float3 linear_color(Color color) {
    return to_floats({light_of(color.r), light_of(color.g), light_of(color.b)});
}

Room room_of(const DrawList& list, bool keeps_highlights) {
    const Studio& studio = *list.space->studio;
    const Environment& environment = studio.environment;
    const LightAxes axes(studio.light);
    Room room;
    room.up = axes({0, 1, 0});
    room.ahead = axes(axes.level_ahead());
    room.side = {1, 0, 0};
    const auto as_light = keeps_highlights ? light_for : linear_color;
    room.background = list.surroundings != transparent ? as_light(list.surroundings) : grey(0.4F);
    room.backdrop = studio.backdrop ? axes(studio.backdrop->normal) : Float3{};
    room.roughness = static_cast<float>(studio.roughness);
    room.levels = keeps_highlights ? Levels::roots : (environment.panorama ? Levels::toned : Levels::muted);

    const auto strength = static_cast<float>(studio.light_strength);
    room.key = studio.light_color * strength;
    room.key_presence = least(strength, 1);
    room.key_size = 0.02F + 0.4F * static_cast<float>(studio.softness);
    if (const Panorama* panorama = environment.panorama.get()) {
        const auto axis = [&](Vec3 own) { return axes(turned_about_y(own, environment.turn)); };
        room.panorama = panorama;
        room.panorama_axes = {axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})};
        room.panorama_strength = static_cast<float>(environment.strength);
        room.shadowed_source =
            panorama->source_light * static_cast<float>(environment.strength * environment.key_is_source *
                                                        saturate(4 * studio.light_strength));
        room.ambient = panorama->mean * room.panorama_strength + room.key * 0.25F;
    }
    // At a strength of 1, the key light is this share of what falls on the backdrop.
    constexpr float usual_share = 0.62F;
    const float casting = strength + greatest(room.shadowed_source);
    room.shadow_depth = casting / (1 + usual_share * (casting - 1));
    return room;
}

} // namespace

LitScene::LitScene(const DrawList& list, bool keeps_highlights)
    : room(room_of(list, keeps_highlights)), material(list.space->shading.material) {
    const Camera& camera = list.space->camera;
    const Studio& studio = *list.space->studio;
    const LightAxes axes(studio.light);
    is_opaque = list.background() != transparent;
    background =
        to_floats({static_cast<double>(list.background().r), static_cast<double>(list.background().g),
                   static_cast<double>(list.background().b)});
    if (keeps_highlights) {
        background = roots(light_for(list.background())) * 255;
    }
    softness = static_cast<float>(studio.softness);

    eye = axes(camera.eye);
    right = axes(camera.right);
    corner_ray = axes(camera.ray_through({0, 0}));
    ray_right = axes(camera.right * (1 / camera.focal_length));
    ray_down = axes(camera.up * (-1 / camera.focal_length));
    constexpr double pixels_of_depth = 5;
    depth_scale = {static_cast<float>(1 / camera.far), static_cast<float>(camera.nearness_span() * 0x1p-23),
                   static_cast<float>(pixels_of_depth / camera.focal_length)};
    turn_per_pixel = static_cast<float>(1 / (camera.focal_length * studio.radius));
    if (studio.backdrop) {
        eye_height = static_cast<float>(
            std::max(dot(camera.eye - studio.backdrop->point, studio.backdrop->normal), 0.0));
    }

    const auto [near, far] = list.space->shading.fog_range.value_or(std::pair{camera.near, camera.far});
    fog_near = static_cast<float>(near);
    fog_far = static_cast<float>(far);
    fog = static_cast<float>(list.fog().a) / 255;
}

std::vector<Capsule> LitScene::capsules_of(const DrawList& list) {
    const LightAxes axes(list.space->studio->light);
    std::vector<Capsule> capsules;
    capsules.reserve(list.occluders.size());
    for (const Occluder& each : list.occluders) {
        // Among other finishes, one that glows lights them by being the brighter neighbour.
        const float gain = each.material == Material::glow && !list.space->shading.material ? 5 : 1;
        capsules.push_back({each.body, axes(each.from), axes(each.to), static_cast<float>(each.radius),
                            linear_color(each.color) * gain});
    }
    std::sort(capsules.begin(), capsules.end());
    return capsules;
}

} // namespace seedreel
