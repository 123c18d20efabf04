#include "layers/bars.hpp"

#include "image/oklab.hpp"
#include "image/path.hpp"

#include <numbers>

namespace seedreel {
namespace {

/// Of a ring's radius, the share that is inside its bars.
constexpr double ring_hole = 0.66;

Color color_along(const std::vector<Color>& stops, double along) {
    const double position = along * static_cast<double>(stops.size() - 1);
    const auto index = static_cast<std::size_t>(position);
    return mix_in_oklab(stops[index], stops[std::min(index + 1, stops.size() - 1)],
                        position - static_cast<double>(index));
}

/// One of `count` bars. Even a silent one is as tall as it is wide, so the row is always there to see.
std::vector<Curve> bar_outline(BarShape shape, double index, double count, double height, Bounds bounds,
                               double radius) {
    constexpr double fullness = 0.62;
    const double outer = std::min(bounds.size.x, bounds.size.y) / 2;
    const bool is_ring = shape == BarShape::ring;
    const double longest = is_ring ? outer * (1 - ring_hole) : bounds.size.y;
    const double width =
        fullness * (is_ring ? 2 * std::numbers::pi * outer * ring_hole : bounds.size.x) / count;
    const double length = mix(std::min(width, 0.1 * longest), longest, height);
    // It is made standing on the origin, and then put in its place.
    std::vector<Curve> curves;
    add_rounded_rectangle({{-width / 2, shape == BarShape::mirror ? -length / 2 : -length}, {width, length}},
                          std::min({radius, width / 2, length / 2}), curves);
    const Vec2 right = is_ring ? direction((index + 0.5) / count) : Vec2{1, 0};
    const Vec2 down = perpendicular(right);
    const Vec2 foot = is_ring ? bounds.size * 0.5 - down * (outer * ring_hole)
                              : Vec2{bounds.size.x * (index + 0.5) / count,
                                     bounds.size.y * (shape == BarShape::mirror ? 0.5 : 1)};
    for (Curve& curve : curves) {
        for (Vec2& point : curve) {
            point = bounds.corner + foot + right * point.x + down * point.y;
        }
    }
    return curves;
}

} // namespace

std::vector<Ink> bars_of(const Layer& layer, std::span<const float> heights, Bounds bounds, double radius) {
    std::vector<Ink> bars;
    const auto count = static_cast<double>(heights.size());
    const auto& stops = layer.color;
    for (const float height : bounds.size.x > 0 && bounds.size.y > 0 ? heights : std::span<const float>()) {
        const auto index = static_cast<double>(bars.size());
        const double along = index / (count - 1);
        const Color color =
            mix_in_oklab(color_along(stops.from, along),
                         color_along(stops.to.empty() ? stops.from : stops.to, along), stops.t);
        bars.push_back({bar_outline(layer.shape, index, count, height, bounds, radius), color});
    }
    return bars;
}

} // namespace seedreel
