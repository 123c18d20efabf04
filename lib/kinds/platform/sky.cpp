#include "kinds/platform/sky.hpp"

namespace seedreel::platform {

void Sky::add_stars(Vec2 corner, double horizon, Random own, Shapes& shapes) const {
    const int count = std::min(round_to_int(size.width * horizon / (scale * scale) / 6000), 20'000);
    for (int star = 0; star < count; ++star) {
        const Vec2 at = corner + Vec2{own.unit() * size.width, own.unit() * horizon};
        const double brightness = own.unit();
        shapes.emplace_back(framing.framed(
            disc(at, scale * (0.9 + 1.5 * brightness * brightness),
                 with_opacity(theme.sun, (0.4 + 0.6 * brightness) * saturate(1 - at.y / horizon)))));
    }
}

void Sky::add_background(double horizon, Shapes& shapes) const {
    shapes.emplace_back(
        FilledRect{Rect::of(size), framing.framed(Paint{theme.zenith, 0, theme.horizon, horizon})});
    Random own = random;
    const Vec2 sun{size.width * own.between(0.62, 0.82), horizon * theme.sun_height / 0.6};
    for (int row = floor_to_int(framing.top_left().y / horizon); theme.stars && row <= 0; ++row) {
        for (int column = floor_to_int(framing.top_left().x / size.width);
             column * size.width < framing.bottom_right().x; ++column) {
            const Vec2 corner{static_cast<double>(column * size.width), row * horizon};
            add_stars(corner, horizon, corner == Vec2{} ? own : own.fork(row).fork(column), shapes);
        }
    }
    const auto add_disc = [&](Vec2 centre, double radius, Color color) {
        shapes.emplace_back(framing.framed(disc(centre, radius, color)));
    };
    const double radius = scale * (theme.stars ? 50 : 64);
    for (const double halo : {2.5, 1.85, 1.35}) {
        add_disc(sun, radius * halo, with_opacity(theme.sun, (theme.stars ? 0.12 : 0.26) / halo));
    }
    add_disc(sun, radius, theme.sun);
    if (theme.stars) {
        for (const Vec3 crater : {Vec3{-0.35, -0.25, 0.22}, Vec3{0.3, 0.35, 0.16}, Vec3{0.38, -0.3, 0.1}}) {
            add_disc(sun + Vec2{crater.x, crater.y} * radius, crater.z * radius,
                     blend(theme.sun, theme.horizon, 0.2));
        }
    }
}

void Sky::add_clouds(double lowest, const Parallax& parallax, Shapes& shapes) const {
    constexpr double widest = 200;
    const double spacing = 470 * std::min(1.0, 520 * scale / std::max(lowest, scale));
    parallax.scatter(
        framing.top_left().x / scale - widest, framing.bottom_right().x / scale + widest,
        std::max(spacing, 100.0), random, [&](double x, Random own) {
            // A cloud that comes round again within the frame does so at another height and size.
            const Vec2 swell = parallax.is_hurried ? direction(x / 2300) : Vec2{};
            const double base = mix(110 * scale, lowest, own.unit()) + 55 * scale * swell.y;
            const double unit = own.between(24, 42) * scale * (1 + 0.25 * swell.x);
            const double side = own.chance(0.5) ? 1 : -1;
            const Paint paint(theme.cloud, base - 1.2 * unit, blend(theme.cloud, theme.far_hill, 0.3), base);
            // Across, up and radius.
            for (const Vec3 puff : {Vec3{-1.5, 0.6, 0.95}, Vec3{-0.1, 1.0, 1.35}, Vec3{1.45, 0.55, 0.9}}) {
                Box box = disc({x * scale + side * puff.x * unit, base - puff.y * unit},
                               puff.z * unit * own.between(0.9, 1.1), paint);
                box.floor = base - 0.3 * unit;
                shapes.emplace_back(framing.framed(box));
            }
            shapes.emplace_back(
                framing.framed(stroke({x * scale - 2.6 * unit, base - 0.42 * unit},
                                      {x * scale + 2.6 * unit, base - 0.42 * unit}, 0.42 * unit, paint)));
        });
}

} // namespace seedreel::platform
