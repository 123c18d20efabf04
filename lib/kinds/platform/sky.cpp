#include "kinds/platform/sky.hpp"

#include "kinds/platform/options.hpp"

namespace seedreel::platform {

void add_sky(const Theme& theme, Size size, double horizon, double scale, Random random, Shapes& shapes) {
    shapes.emplace_back(FilledRect{Rect::of(size), {theme.zenith, 0, theme.horizon, horizon}});
    const Vec2 sun{size.width * random.between(0.62, 0.82), horizon * theme.sun_height / 0.6};
    if (theme.stars) {
        const int count = std::min(round_to_int(size.width * horizon / (scale * scale) / 6000), 20'000);
        for (int star = 0; star < count; ++star) {
            const Vec2 at{random.unit() * size.width, random.unit() * horizon};
            const double brightness = random.unit();
            shapes.emplace_back(
                disc(at, scale * (0.9 + 1.5 * brightness * brightness),
                     with_opacity(theme.sun, (0.4 + 0.6 * brightness) * (1 - at.y / horizon))));
        }
    }
    const double radius = scale * (theme.stars ? 50 : 64);
    for (const double halo : {2.5, 1.85, 1.35}) {
        shapes.emplace_back(
            disc(sun, radius * halo, with_opacity(theme.sun, (theme.stars ? 0.12 : 0.26) / halo)));
    }
    shapes.emplace_back(disc(sun, radius, theme.sun));
    if (theme.stars) {
        for (const Vec3 crater : {Vec3{-0.35, -0.25, 0.22}, Vec3{0.3, 0.35, 0.16}, Vec3{0.38, -0.3, 0.1}}) {
            shapes.emplace_back(disc(sun + Vec2{crater.x, crater.y} * radius, crater.z * radius,
                                     blend(theme.sun, theme.horizon, 0.2)));
        }
    }
}

void add_clouds(const Theme& theme, Size size, double lowest, double scale, const Parallax& layer,
                Random random, Shapes& shapes) {
    constexpr double widest = 200;
    const double spacing = 470 * std::min(1.0, 520 * scale / std::max(lowest, scale));
    layer.scatter(
        -widest, size.width / scale + widest, std::max(spacing, 100.0), random, [&](double x, Random own) {
            const double base = mix(110 * scale, lowest, own.unit());
            const double unit = own.between(24, 42) * scale;
            const double side = own.chance(0.5) ? 1 : -1;
            const Paint paint(theme.cloud, base - 1.2 * unit, blend(theme.cloud, theme.far_hill, 0.3), base);
            // Across, up and radius.
            for (const Vec3 puff : {Vec3{-1.5, 0.6, 0.95}, Vec3{-0.1, 1.0, 1.35}, Vec3{1.45, 0.55, 0.9}}) {
                Box box = disc({x * scale + side * puff.x * unit, base - puff.y * unit},
                               puff.z * unit * own.between(0.9, 1.1), paint);
                box.floor = base - 0.3 * unit;
                shapes.emplace_back(box);
            }
            shapes.emplace_back(stroke({x * scale - 2.6 * unit, base - 0.42 * unit},
                                       {x * scale + 2.6 * unit, base - 0.42 * unit}, 0.42 * unit, paint));
        });
}

} // namespace seedreel::platform
