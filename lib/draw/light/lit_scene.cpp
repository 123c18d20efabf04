#include "draw/light/lit_scene.hpp"

#include "core/image/pixel_types.hpp"
#include "core/image/srgb.hpp"

namespace seedreel {
namespace {

SEEDREEL_INLINE std::uint32_t color_of(std::uint32_t first, std::uint32_t second) {
    return first >> 20U | (second & 0x1ffU) << 12U;
}

SEEDREEL_INLINE float real(std::uint32_t bits) { return static_cast<float>(static_cast<std::int32_t>(bits)); }

/// Returns how much the normals in two samples' first words differ: the sum of the differences in x and y, in
/// 512ths.
SEEDREEL_INLINE int turn_between(std::uint32_t a, std::uint32_t b) {
    const auto apart = [&](unsigned shift) {
        return std::abs(static_cast<int>(a >> shift & 0x3ffU) - static_cast<int>(b >> shift & 0x3ffU));
    };
    return apart(0) + apart(10);
}

/// The value of `turn_between` from which two samples count as lying on opposite sides of a crease. Such
/// samples are not averaged, because their mean normal could reflect a lamp that neither of them does.
constexpr int crease = 110;

SEEDREEL_VECTOR_CODE std::uint32_t extract_layer(BlockSamples& __restrict samples, DepthScale scale,
                                                 std::uint32_t takes_all,
                                                 VisibleSurfaces& __restrict surfaces) {
    std::uint32_t left = 0;
    for (std::size_t i = 0; i < block_pixels; ++i) {
        std::uint32_t nearest = 0;
        std::uint32_t farthest = UINT32_MAX;
        std::uint32_t front = 0;
#pragma GCC unroll 4
        for (std::size_t sample = 0; sample < 4; ++sample) {
            const std::uint32_t second = samples[sample].second[i];
            const std::uint32_t first = samples[sample].first[i];
            front = second > nearest ? first : front;
            nearest = second > nearest ? second : nearest;
            farthest = second < farthest ? second : farthest;
        }
        const std::uint32_t color = color_of(front, nearest);
        const float top = real(nearest >> stored_depth_shift);
        // A solid's depth changes steeply at its silhouette, but still far less than the gap to what lies
        // behind it.
        const float spread = top - real(farthest >> stored_depth_shift);
        const float lowest =
            greatest(top - greatest((top + scale.far / scale.step) * scale.tolerance, 0.3F * spread), 1);

        std::uint32_t count = 0;
        std::uint32_t others = 0;
        std::uint32_t depth = 0;
        std::uint32_t x = 0;
        std::uint32_t y = 0;
#pragma GCC unroll 4
        for (std::size_t sample = 0; sample < 4; ++sample) {
            const std::uint32_t first = samples[sample].first[i];
            const std::uint32_t second = samples[sample].second[i];
            const std::uint32_t is_near = real(second >> stored_depth_shift) >= lowest ? UINT32_MAX : 0;
            const std::uint32_t is_on_surface = is_near &
                                                (color_of(first, second) == color ? UINT32_MAX : 0) &
                                                (turn_between(first, front) < crease ? UINT32_MAX : 0);
            count += is_on_surface & 1U;
            depth += is_on_surface & second >> stored_depth_shift;
            x += is_on_surface & first & 0x3ffU;
            y += is_on_surface & first >> 10U & 0x3ffU;
            samples[sample].second[i] = second & ~is_on_surface;
            others += (second & ~is_on_surface) != 0 ? 1 : 0;
        }
        const float share = 1 / greatest(real(count), 1);
        surfaces.coverage[i] = 0.25F * real(count + others * takes_all);
        surfaces.distance[i] = 1 / (scale.far + scale.step * real(depth) * share);
        surfaces.normal_x[i] = (real(x) * share - 511.5F) * (1.0F / 512);
        surfaces.normal_y[i] = (real(y) * share - 511.5F) * (1.0F / 512);
        surfaces.color[i] = color;
        left |= others;
    }
    return left;
}

SEEDREEL_VECTOR_CODE void measure_ranges(const BlockSamples& __restrict samples,
                                         NormalRanges& __restrict ranges) {
    for (std::size_t i = 0; i < block_pixels; ++i) {
        const auto turn = [&](std::size_t a, std::size_t b) {
            const int between = turn_between(samples[a].first[i], samples[b].first[i]);
            return std::min(samples[a].second[i], samples[b].second[i]) != 0 ? between : 0;
        };
        const auto smooth = [](int between) { return between < crease ? between : 0; };
        // The diagonals of the samples' square measure the variation, unless they cross a crease. The side
        // that varies least tells a crease from a thin ring: at a crease one side still lies on one surface,
        // but on a thin ring the normal turns along every side.
        const int across = std::max(smooth(turn(0, 3)), smooth(turn(1, 2)));
        const int least_side = std::min(std::min(turn(0, 1), turn(0, 2)), std::min(turn(1, 3), turn(2, 3)));
        ranges[i] = static_cast<float>(std::max(across, 3 * least_side)) * (1.0F / 512);
    }
}

} // namespace

void find_normal_ranges(const BlockSamples& samples, NormalRanges& ranges) {
    measure_ranges(samples, ranges);
}

bool take_nearest_layer(BlockSamples& samples, DepthScale scale, bool takes_all, VisibleSurfaces& surfaces) {
    return extract_layer(samples, scale, takes_all ? 1 : 0, surfaces) != 0;
}

namespace {

/// Converts vectors from the world's axes to the light's axes, in which z points at the key light and x is
/// horizontal.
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

Float3 linear_color(Color color) { return to_floats(light_of(color)); }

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
        const auto axis = [&](Vec3 world_axis) { return axes(turned_about_y(world_axis, environment.turn)); };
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
    depth_scale = DepthScale::of(camera);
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
        // In a scene with mixed materials, a glowing solid lights its neighbours by having a brighter
        // capsule.
        const float gain = each.material == Material::glow && !list.space->shading.material ? 5 : 1;
        capsules.push_back({each.body, axes(each.from), axes(each.to), static_cast<float>(each.radius),
                            linear_color(each.color) * gain});
    }
    std::sort(capsules.begin(), capsules.end());
    return capsules;
}

} // namespace seedreel
