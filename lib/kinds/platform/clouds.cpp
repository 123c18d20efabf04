#include "kinds/platform/sky.hpp"

namespace seedreel::platform {
namespace {

/// Where one cloud is, before the zoom and pan.
struct CloudPlace {
    /// The middle of the cloud's underside.
    Vec2 foot;
    /// The radius of a usual puff.
    double unit;
};

void add_round_cloud(const Theme& theme, CloudPlace place, Random random, Shapes& shapes) {
    const auto [x, base] = place.foot;
    const double unit = place.unit;
    const double side = random.chance(0.5) ? 1 : -1;
    const Paint paint(theme.cloud, base - 1.2 * unit, blend(theme.cloud, theme.far_hill, 0.3), base);
    // Each puff is given as its x offset, its height and its radius.
    for (const Vec3 puff : {Vec3{-1.5, 0.6, 0.95}, Vec3{-0.1, 1.0, 1.35}, Vec3{1.45, 0.55, 0.9}}) {
        Box box = disc({x + side * puff.x * unit, base - puff.y * unit},
                       puff.z * unit * random.between(0.9, 1.1), paint);
        box.floor = base - 0.3 * unit;
        shapes.emplace_back(box);
    }
    shapes.emplace_back(stroke({x - 2.6 * unit, base - 0.42 * unit}, {x + 2.6 * unit, base - 0.42 * unit},
                               0.42 * unit, paint));
}

/// The colours of a painted cloud, and the direction of the light on it.
struct CloudLight {
    CloudLight(const Sky& sky, Vec2 at) {
        const Vec2 to_sun = (sky.sun() - at) * (1 / (700 * sky.scale));
        const double nearness = 1 / (1 + dot(to_sun, to_sun));
        // The direction fades out over the sun itself, so that it never flips.
        towards_sun = to_sun * (1 / std::sqrt(dot(to_sun, to_sun) + 0.05));
        lit = blend(sky.theme.cloud, sky.theme.sun, 0.2 + 0.55 * nearness);
        shade = blend(sky.theme.cloud, blend(sky.theme.zenith, sky.theme.far_hill, 0.5), 0.45);
    }

    Vec2 towards_sun;
    Color lit;
    Color shade;
};

/// Adds a heap of soft puffs. It is painted in the light's colour, then in shade on the side away from the
/// sun, and last with a few dabs of light.
void add_soft_cloud(const Sky& sky, CloudPlace place, Random random, Shapes& shapes) {
    constexpr int puffs = 22;
    const CloudLight light(sky, place.foot);
    const double unit = 1.25 * place.unit;
    const double half_width = random.between(3, 5.2) * unit;
    const double peak = random.between(-0.4, 0.4);
    const double tallest = random.between(0.9, 2) * unit;
    std::array<std::pair<Vec2, Vec2>, puffs> heap;
    for (double index = 0; auto& [centre, half] : heap) {
        const double across = (index++ + random.unit()) / puffs * 2 - 1;
        const double fullness =
            smoothstep(1 - std::abs(across - peak) / (1 + (across > peak ? -peak : peak)));
        const double radius = (0.2 + 0.75 * fullness) * random.between(0.7, 1.15) * unit;
        // Towards the cloud's ends, the puffs flatten into streaks.
        half = {radius * 1.15 + (1 - fullness) * 0.7 * unit, radius};
        centre = place.foot + Vec2{across * half_width, -0.8 * radius - tallest * fullness * random.unit()};
    }
    shapes.emplace_back(soft_ellipse(place.foot - Vec2{0, 0.2 * unit}, {1.3 * half_width, 0.3 * unit}, 1.8,
                                     with_opacity(sky.theme.cloud, 0.48)));
    for (const auto& [centre, half] : heap) {
        shapes.emplace_back(
            soft_ellipse(centre, half, 0.22 + 0.12 * unit / half.y, with_opacity(light.lit, 0.85)));
    }
    const Paint body(blend(sky.theme.cloud, light.lit, 0.3), place.foot.y - tallest - unit, light.shade,
                     place.foot.y);
    for (const auto& [centre, half] : heap) {
        shapes.emplace_back(soft_ellipse(centre - light.towards_sun * (0.2 * half.y) + Vec2{0, 0.08 * half.y},
                                         half * 0.8, 0.8, body));
    }
    for (const auto& [centre, half] : heap) {
        if (random.chance(0.45)) {
            shapes.emplace_back(
                soft_ellipse(centre + light.towards_sun * (0.2 * half.y) - Vec2{0, 0.3 * half.y}, half * 0.5,
                             1.5, with_opacity(light.lit, 0.3)));
        }
    }
    shapes.emplace_back(soft_ellipse(place.foot - Vec2{0, 0.3 * unit}, {0.85 * half_width, 0.36 * unit}, 1.3,
                                     with_opacity(light.shade, 0.85)));
}

/// Adds long, thin streaks that overlap.
void add_wisps(const Sky& sky, CloudPlace place, Random random, Shapes& shapes) {
    const CloudLight light(sky, place.foot);
    const Vec2 along = direction(random.between(-0.012, 0.002));
    for (int streak = 0; streak < 16; ++streak) {
        const Vec2 offset{random.between(-4.5, 4.5), random.between(-1.8, 0.2)};
        const Vec2 half{random.between(2, 5.5), random.between(0.1, 0.36)};
        const Color color = with_opacity(blend(light.shade, light.lit, random.between(0.35, 1)), 0.48);
        Box box = soft_ellipse(place.foot + (along * offset.x + perpendicular(along) * offset.y) * place.unit,
                               half * place.unit, 1.7, color);
        box.axis = along;
        shapes.emplace_back(box);
    }
}

/// Returns a slot's place, from 0, in the order in which the slots get clouds as `clouds` rises. The place is
/// the slot's number with its bits reversed, so any count of clouds is spread evenly across the frame.
double rank_of(std::int64_t slot) {
    std::uint64_t rank = 0;
    for (std::uint64_t bit = 1; bit < Weather::most_clouds; bit *= 2) {
        rank = 2 * rank + ((static_cast<std::uint64_t>(slot) & bit) != 0 ? 1 : 0);
    }
    return static_cast<double>(rank);
}

} // namespace

void Sky::add_clouds(double lowest, const Parallax& parallax, Shapes& shapes) const {
    const double widest = weather.cloud_style == CloudStyle::round ? 200 : 600;
    const std::size_t first = shapes.size();
    // `grown` runs from 0 to 1 as keyframes add the cloud.
    const auto add_cloud = [&](double x, Random each, double grown) {
        if (grown < 0.02) {
            return;
        }
        // A cloud that comes round again within the frame does so at another height and size.
        const Vec2 swell = parallax.is_hurried ? direction(x / 2300) : Vec2{};
        const double base = mix(110 * scale, lowest, each.unit()) + 55 * scale * swell.y;
        const CloudPlace place{{x * scale, base},
                               each.between(24, 42) * scale * (1 + 0.25 * swell.x) * smoothstep(grown)};
        if (weather.cloud_style == CloudStyle::round) {
            add_round_cloud(theme, place, each, shapes);
        } else {
            (weather.cloud_style == CloudStyle::soft ? add_soft_cloud : add_wisps)(*this, place, each,
                                                                                   shapes);
        }
    };
    const auto scatter = [&](double spacing, const auto& place) {
        parallax.scatter(framing.top_left().x / scale - widest, framing.bottom_right().x / scale + widest,
                         spacing, random, place);
    };
    const auto& [from, to, t] = weather.clouds;
    const double usual_spacing = 470 * std::min(1.0, 520 * scale / std::max(lowest, scale));
    scatter(std::max(usual_spacing, 100.0),
            [&, share = mix(from ? 0.0 : 1.0, to ? 0.0 : 1.0, t)](double x, Random each, std::int64_t) {
                add_cloud(x, each, share);
            });
    // The offset keeps the first clouds away from the frame's edges.
    constexpr std::int64_t offset = Weather::most_clouds / 6;
    if (const double count = mix(from.value_or(0), to.value_or(0), t); count > 0) {
        scatter(size.width / scale / Weather::most_clouds, [&](double x, Random each, std::int64_t slot) {
            add_cloud(x, each, count - rank_of(slot + offset));
        });
    }
    for (Shape& shape : std::span(shapes).subspan(first)) {
        std::get<Box>(shape) = framing.framed(std::get<Box>(shape));
    }
}

} // namespace seedreel::platform
