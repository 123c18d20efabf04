#include "draw/panorama/rooms.hpp"

#include "core/base/float_math.hpp"
#include "core/base/random.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace seedreel {
namespace {

/// The opposite corners of the box that forms every room. The eye is at the origin.
constexpr Float3 room_low{-4, -2, -4};
constexpr Float3 room_high{4, 2.5F, 4};

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out
/// A coat of paint on those parts of the walls, the floor and the ceiling that lie within the box from `low`
/// to `high`.
struct Coat {
    Float3 low;
    Float3 high;
    /// The paint's colour is a gradient, from `bottom` at the bottom of the box to `top` at its top.
    Float3 bottom;
    Float3 top = bottom;
    /// The spacing of the panes into which the coat is divided along each axis, or 0 for no division. A pane
    /// covers the fraction `fill` of that spacing, and is darkened by a random fraction of up to `variety`.
    Float3 pitch = {};
    float fill = 1;
    float variety = 0;
};
// NOLINTEND(readability-redundant-member-init)

/// A small round lamp, which also lights the paint around it. `power` is the light that it gives a surface
/// which faces it from the room's middle.
struct Bulb {
    Float3 place;
    Float3 power;
    float radius = 0.06F;
    /// The direction in which the eye sees the lamp, and the square of its angular radius.
    Float3 direction = unit(place);
    float size = squared(radius) / dot(place, place);
};

struct RoomPlan {
    /// The coats of paint, in order. Later coats cover earlier ones.
    std::vector<Coat> coats;
    std::vector<Bulb> bulbs;

    /// Returns the radiance that the eye sees along a unit vector.
    [[nodiscard]] Float3 radiance(Float3 ray) const;
};

/// Returns a coat's colour at a point, or nothing if the coat does not cover the point.
std::optional<Float3> paint_at(const Coat& coat, Float3 point) {
    std::uint64_t pane = 0;
    for (const auto axis : {&Float3::x, &Float3::y, &Float3::z}) {
        constexpr float slack = 1e-3F;
        if (point.*axis < coat.low.*axis - slack || point.*axis > coat.high.*axis + slack) {
            return std::nullopt;
        }
        if (coat.pitch.*axis > 0) {
            const float place = greatest(point.*axis - coat.low.*axis, 0) / coat.pitch.*axis;
            const int index = static_cast<int>(place);
            if (place - static_cast<float>(index) > coat.fill) {
                return std::nullopt;
            }
            pane = pane * 1000 + static_cast<std::uint64_t>(index);
        }
    }
    const float height = saturate((point.y - coat.low.y) / (coat.high.y - coat.low.y + 1e-6F));
    return mix(coat.bottom, coat.top, height) * (1 - coat.variety * static_cast<float>(Random(pane).unit()));
}

Float3 RoomPlan::radiance(Float3 ray) const {
    const auto inverse_reach = [](float along, float low, float high) {
        return greatest(along / low, along / high);
    };
    const Float3 point = ray * (1 / greatest({inverse_reach(ray.x, room_low.x, room_high.x),
                                              inverse_reach(ray.y, room_low.y, room_high.y),
                                              inverse_reach(ray.z, room_low.z, room_high.z)}));
    std::optional<Float3> color;
    for (auto coat = coats.rbegin(); coat != coats.rend() && !color; ++coat) {
        color = paint_at(*coat, point);
    }
    Float3 lit = grey(1);
    Float3 lamps;
    for (const Bulb& bulb : bulbs) {
        const Float3 gap = bulb.place - point;
        lit = lit + bulb.power * (1.2F / (dot(gap, gap) + 0.3F));
        if (const Float3 miss = bulb.direction - ray; dot(miss, miss) < bulb.size) {
            lamps = lamps + bulb.power * (3 * squared(1 - dot(miss, miss) / bulb.size) / bulb.size);
        }
    }
    return color.value_or(Float3()) * lit + lamps;
}

// A straight pipe reflects only one ring of directions. So every room has bright and dark features all the
// way round at eye level, for vertical pipes, and in bands over the ceiling and the floor, for horizontal
// pipes. A room's bulbs make the glints on elbows and balls.

RoomPlan workshop() {
    const Float3 daylight{2.3F, 2.8F, 3.6F};
    const Float3 filament{1.9F, 1.36F, 0.8F};
    return {
        {
            // These coats are brick walls, floor planks, and ceiling boards between dark beams.
            {room_low, room_high, {0.05F, 0.03F, 0.02F}},
            {{-4.1F, -2, -4.1F},
             room_high,
             {0.12F, 0.07F, 0.04F},
             {0.36F, 0.24F, 0.15F},
             {0.7F, 0.45F, 0.7F},
             0.93F,
             0.5F},
            {room_low, {4, -2, 4}, {0.2F, 0.11F, 0.055F}, {0.2F, 0.11F, 0.055F}, {0.6F, 0, 0}, 0.94F, 0.6F},
            {{-4, 2.5F, -4}, room_high, {0.02F, 0.014F, 0.01F}},
            {{-4, 2.5F, -4}, room_high, {0.4F, 0.29F, 0.18F}, {0.4F, 0.29F, 0.18F}, {0, 0, 1.3F}, 0.7F, 0.4F},
            // These coats are a skylight, sunlight on the floor, and windows in the walls.
            {{-3.4F, 2.5F, 0.7F}, {3.4F, 2.5F, 1.7F}, daylight, daylight, {1.15F, 0, 0}, 0.9F, 0.35F},
            {{-2.6F, -2, 1.2F},
             {1.4F, -2, 2.6F},
             {1.5F, 0.95F, 0.5F},
             {1.5F, 0.95F, 0.5F},
             {1.05F, 0, 0.75F},
             0.88F},
            {{-4, -1.3F, -0.6F},
             {-4, 1.9F, 2.9F},
             {1.5F, 1.6F, 1.3F},
             daylight * 1.2F,
             {0, 1.1F, 1.2F},
             0.88F,
             0.25F},
            {{1.6F, -1.6F, 4}, {2.9F, 1.7F, 4}, {1.2F, 1, 0.7F}, {2.8F, 2.5F, 2.1F}, {0.68F, 1.7F, 0}, 0.92F},
            {{4, -1.5F, -2.8F},
             {4, 1.6F, -1},
             {1.5F, 0.75F, 0.3F},
             {2.6F, 1.7F, 0.85F},
             {0, 0, 0.95F},
             0.85F},
            // Racks of copper and brass stand at the back, with dark gaps between them. A pipe's rim reflects
            // them.
            {{-4, -2, -4}, {4, 2.2F, -3}, grey(0.008F)},
            {{-4, -1.9F, -4.1F},
             {4, 2.2F, -3},
             {0.75F, 0.22F, 0.07F},
             {0.9F, 0.5F, 0.12F},
             {0.9F, 0.85F, 0},
             0.62F,
             0.85F},
            // These coats are a doorway and shelves.
            {{-1.2F, -2, 4}, {0.6F, 1.4F, 4}, grey(0.008F)},
            {{4, -2, 0.2F}, {4, 1.3F, 3.4F}, grey(0.01F)},
            {{4, -1.7F, 0.4F},
             {4, 1.1F, 3.3F},
             {0.3F, 0.3F, 0.24F},
             {0.3F, 0.3F, 0.24F},
             {0, 0.75F, 0.42F},
             0.6F,
             0.95F},
        },
        {{{2.2F, 1.9F, 0.3F}, filament * 0.34F},
         {{-1.4F, 2, -1.9F}, filament * 0.26F},
         {{0.9F, 1.6F, 3.2F}, filament * 0.2F},
         {{3.3F, -0.2F, 2.6F}, filament * 0.14F},
         {{-3.1F, 1.5F, 2.2F}, daylight * 0.12F},
         {{-0.3F, 2.2F, 1.6F}, filament * 0.16F},
         {{-2.2F, -1.2F, 3.3F}, filament * 0.1F}}};
}

RoomPlan gallery() {
    const Float3 sky{2, 2.15F, 2.4F};
    return {{
                {room_low, room_high, {0.3F, 0.31F, 0.33F}, {0.62F, 0.63F, 0.65F}},
                {room_low, {4, -1.75F, 4}, grey(0.015F)},
                {room_low,
                 {4, -2, 4},
                 {0.17F, 0.17F, 0.18F},
                 {0.17F, 0.17F, 0.18F},
                 {1.35F, 0, 1.35F},
                 0.97F,
                 0.5F},
                // The ceiling is dark with skylights, and each side has a tall window.
                {{-4, 2.3F, -4}, room_high, grey(0.03F)},
                {{-3.3F, 2.5F, -3.2F}, {3.6F, 2.5F, 3.6F}, sky, sky, {2.45F, 0, 2.3F}, 0.66F, 0.3F},
                {{-4, -1.7F, 0.8F}, {-4, 2.1F, 3.5F}, sky * 1.3F, sky * 2, {0, 1.3F, 0.92F}, 0.92F},
                {{4, -1.7F, -2.4F}, {4, 2.1F, -1.2F}, sky, sky * 1.5F},
                // These coats are doorways and paintings.
                {{-0.9F, -2, 4}, {0.7F, 1.5F, 4}, grey(0.01F)},
                {{4, -2, 0.6F}, {4, 1.5F, 2.4F}, grey(0.01F)},
                {{-4, -2, -2.9F}, {-4, 1.5F, -1.1F}, grey(0.01F)},
                {{1.6F, -0.9F, 4}, {3.2F, 1.2F, 4}, {0.04F, 0.2F, 0.6F}, {0.2F, 0.6F, 0.9F}},
                {{-3.2F, -0.9F, 4}, {-1.8F, 1.2F, 4}, {0.8F, 0.16F, 0.06F}, {1, 0.62F, 0.12F}},
                {{-2.8F, -0.8F, -4},
                 {3, 1.1F, -4},
                 {0.1F, 0.3F, 0.25F},
                 {0.3F, 0.2F, 0.4F},
                 {2.1F, 0, 0},
                 0.65F,
                 0.8F},
            },
            {{{1.9F, 2.2F, 2.9F}, {0.06F, 0.055F, 0.045F}}, {{3.1F, 2.2F, -0.2F}, {0.06F, 0.055F, 0.045F}}}};
}

RoomPlan sunset() {
    return {
        {
            {room_low, room_high, {0.012F, 0.014F, 0.03F}, {0.06F, 0.075F, 0.17F}},
            // The evening sky shows through the back wall and the roof, and lights the floor.
            {{-3.9F, -1.2F, -4},
             {4, 0.7F, -4},
             {5.5F, 1.7F, 0.3F},
             {2.4F, 0.65F, 0.42F},
             {1.32F, 0, 0},
             0.92F,
             0.2F},
            {{-3.9F, 0.85F, -4},
             {4, 2.4F, -4},
             {2, 0.55F, 0.5F},
             {0.6F, 0.35F, 0.9F},
             {1.32F, 0, 0},
             0.92F,
             0.2F},
            {{-3.6F, 2.5F, -3.7F},
             {3.8F, 2.5F, 0.2F},
             {0.26F, 0.3F, 0.85F},
             {0.26F, 0.3F, 0.85F},
             {1.85F, 0, 1.35F},
             0.88F,
             0.3F},
            {{-3, -2, -4},
             {3, -2, -1.2F},
             {0.9F, 0.3F, 0.07F},
             {0.9F, 0.3F, 0.07F},
             {1.32F, 0, 0},
             0.8F,
             0.4F},
            {{4, -1.4F, -3.8F}, {4, 2, -1}, {4, 1.3F, 0.3F}, {1.3F, 0.45F, 0.6F}, {0, 0, 1.45F}, 0.88F},
            {{-4, -1.4F, -3.8F},
             {-4, 2, -1.6F},
             {2.2F, 0.7F, 0.3F},
             {0.7F, 0.35F, 0.7F},
             {0, 0, 1.15F},
             0.88F},
            // The dusk in the east shows through a narrow window and a skylight.
            {{-4, -1.2F, 2.2F}, {-4, 1.8F, 2.9F}, {0.5F, 1.1F, 2.2F}, {0.25F, 0.6F, 1.8F}},
            {{-3.5F, 2.5F, 2.2F},
             {3.5F, 2.5F, 2.8F},
             {0.25F, 0.45F, 1.3F},
             {0.25F, 0.45F, 1.3F},
             {1.8F, 0, 0},
             0.9F},
        },
        {{{2.9F, 1.7F, -2.6F}, {1.7F, 0.85F, 0.28F}, 0.12F}, {{-3.2F, 1.9F, -0.6F}, {0.4F, 0.25F, 0.12F}}}};
}

RoomPlan arcade() {
    const Float3 pink{7, 0.25F, 2.6F};
    const Float3 cyan{0.2F, 4.4F, 7};
    const Float3 amber{7, 3, 0.3F};
    return {
        {
            {room_low, room_high, {0.03F, 0.012F, 0.06F}, {0.008F, 0.008F, 0.03F}},
            {room_low, {4, -2, 4}, {0.1F, 0.04F, 0.2F}, {0.1F, 0.04F, 0.2F}, {1, 0, 1}, 0.95F, 0.9F},
            // Neon tubes run up the walls, across the ceiling and along the floor. Two walls have rows of
            // screens.
            {{-4, -1.8F, -3.3F}, {-4, 2.2F, 3.8F}, pink, pink, {0, 0, 2.1F}, 0.16F},
            {{4, -1.8F, -3.3F}, {4, 2.2F, 3.8F}, cyan, cyan, {0, 0, 2.1F}, 0.16F},
            {{-3.6F, 2.5F, -3}, {3.6F, 2.5F, 3.5F}, {2.6F, 1.8F, 7}, {2.6F, 1.8F, 7}, {0, 0, 2.2F}, 0.12F},
            {{-4, -2, 3.4F}, {4, -2, 3.8F}, amber, amber},
            {{-3.3F, -0.8F, 4},
             {3.6F, 0.9F, 4},
             {0.1F, 0.9F, 1.5F},
             {1.4F, 0.3F, 1.5F},
             {1.8F, 0, 0},
             0.55F,
             0.7F},
            {{-3.3F, -0.8F, -4}, {3.6F, 0.9F, -4}, amber * 0.4F, pink * 0.3F, {1.8F, 0, 0}, 0.55F, 0.7F},
        },
        {{{-1.6F, 2.1F, 2.4F}, {0.25F, 0.22F, 0.3F}}}};
}

using NamedRoom = std::pair<std::string_view, RoomPlan (*)()>;
constexpr std::array<NamedRoom, 4> room_plans{
    {{"workshop", workshop}, {"gallery", gallery}, {"sunset", sunset}, {"arcade", arcade}}};

} // namespace

Words room_names() {
    Words names;
    for (const auto& [name, plan] : room_plans) {
        names.emplace_back(name);
    }
    return names;
}

std::shared_ptr<const Panorama> room_named(const std::string& name) {
    static std::map<std::string, std::shared_ptr<const Panorama>> made;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (!made[name]) {
        made[name] = std::make_shared<const Panorama>(
            [plan = std::ranges::find(room_plans, name, &NamedRoom::first)->second()](Float3 ray) {
                return texel_of(plan.radiance(ray));
            });
    }
    return made[name];
}

} // namespace seedreel
