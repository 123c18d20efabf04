#include "panorama/room.hpp"

#include "base/random.hpp"

#include <optional>

namespace seedreel {
namespace {

/// Nothing where the coat does not cover the point.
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
    const float height = unit_clamp((point.y - coat.low.y) / (coat.high.y - coat.low.y + 1e-6F));
    return mixed(coat.bottom, coat.top, height) *
           (1 - coat.variety * static_cast<float>(Random(pane).unit()));
}

} // namespace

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
        const float size = squared(bulb.radius) / dot(bulb.place, bulb.place);
        const Float3 miss = unit(bulb.place) - ray;
        lamps = lamps + bulb.power * (3 * squared(greatest(1 - dot(miss, miss) / size, 0)) / size);
    }
    return color.value_or(Float3()) * lit + lamps;
}

} // namespace seedreel
