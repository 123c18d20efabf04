#include "kinds/platform/sky.hpp"

namespace seedreel::platform {

void Sky::add_stars(Vec2 corner, double brightest, Random star_random, Shapes& shapes) const {
    const int count = std::min(round_to_int(size.width * horizon / (scale * scale) / 6000), 20'000);
    for (int star = 0; star < count; ++star) {
        const Vec2 at = corner + Vec2{star_random.unit() * size.width, star_random.unit() * horizon};
        const double brightness = star_random.unit();
        shapes.emplace_back(framing.framed(disc(
            at, scale * (0.9 + 1.5 * brightness * brightness),
            with_opacity(theme.sun, brightest * (0.4 + 0.6 * brightness) * saturate(1 - at.y / horizon)))));
    }
}

Vec2 Sky::sun() const {
    const Vec2 usual{size.width * Random(random).between(0.62, 0.82), horizon * theme.sun_height / 0.6};
    const auto in_pixels = [&](const std::optional<Vec2>& shares) {
        return shares ? Vec2{shares->x * size.width, shares->y * size.height} : usual;
    };
    return mix(in_pixels(weather.sun_position.from), in_pixels(weather.sun_position.to),
               weather.sun_position.t);
}

void Sky::add_sun(Shapes& shapes) const {
    const Vec2 centre = sun();
    const auto add_disc = [&](Vec2 at, double radius, Color color, double blur = 0) {
        if (radius > 0 && color.a > 0) {
            shapes.emplace_back(framing.framed(soft_ellipse(at, {radius, radius}, blur, color)));
        }
    };
    const double radius = scale * (theme.stars ? 50 : 64) * weather.sun_size;
    const double strength = theme.stars ? 0.12 : 0.26;
    // The glow is a stack of discs that each fade from their centre to their edge. The wider ones take the
    // horizon's colour.
    for (const auto& [reach, warmth] :
         {std::pair{640.0, 0.9}, {420.0, 0.7}, {260.0, 0.45}, {150.0, 0.2}, {70.0, 0.0}}) {
        const double half = radius / 2 + reach * scale;
        add_disc(centre, half,
                 with_opacity(blend(theme.sun, theme.horizon, warmth), 1.25 * strength * weather.sun_glow),
                 2);
    }
    for (const double halo : {2.5, 1.85, 1.35}) {
        add_disc(centre, radius * halo, with_opacity(theme.sun, strength / halo * (1 - weather.sun_glow)));
    }
    add_disc(centre, radius, theme.sun, 0.06 * weather.sun_glow);
    if (theme.stars) {
        for (const Vec3 crater : {Vec3{-0.35, -0.25, 0.22}, Vec3{0.3, 0.35, 0.16}, Vec3{0.38, -0.3, 0.1}}) {
            add_disc(centre + Vec2{crater.x, crater.y} * radius, crater.z * radius,
                     blend(theme.sun, theme.horizon, 0.2));
        }
    }
}

void Sky::add_background(Shapes& shapes) const {
    shapes.emplace_back(
        FilledRect{Rect::of(size), framing.framed(Paint{theme.zenith, 0, theme.horizon, horizon})});
    const double usual = theme.stars ? 1 : 0;
    const double stars =
        mix(weather.stars.from.value_or(usual), weather.stars.to.value_or(usual), weather.stars.t);
    // The stream's first number places the sun.
    Random sky_random = random;
    static_cast<void>(sky_random.unit());
    for (int row = floor_to_int(framing.top_left().y / horizon); stars > 0 && row <= 0; ++row) {
        for (int column = floor_to_int(framing.top_left().x / size.width);
             column * size.width < framing.bottom_right().x; ++column) {
            const Vec2 corner{static_cast<double>(column * size.width), row * horizon};
            add_stars(corner, stars, corner == Vec2{} ? sky_random : sky_random.fork(row).fork(column),
                      shapes);
        }
    }
    add_sun(shapes);
}

Color Sky::mist_color() const { return blend(blend(theme.horizon, theme.cloud, 0.3), theme.sun, 0.15); }

Paint Sky::misted(Paint paint, double distance) const {
    const double amount = weather.mist * distance;
    paint.bottom = blend(paint.bottom, mist_color(), 0.85 * amount);
    paint.to = mix(paint.to, paint.from, 0.25 * amount);
    return paint;
}

Shapes Sky::mist_banks(double level, const Parallax& parallax, Random bank_random) const {
    constexpr double widest = 1100;
    Shapes banks;
    if (weather.mist == 0) {
        return banks;
    }
    parallax.scatter(
        framing.top_left().x / scale - widest, framing.bottom_right().x / scale + widest, 560, bank_random,
        [&](double x, Random each, std::int64_t) {
            const Vec2 centre{x * scale, level + each.between(-25, 30) * scale};
            const Vec2 half = Vec2{each.between(300, 520), each.between(34, 58)} * scale;
            banks.emplace_back(framing.framed(soft_ellipse(
                centre, half, 2, with_opacity(mist_color(), each.between(0.28, 0.48) * weather.mist))));
        });
    return banks;
}

std::optional<RimLight> Sky::rim_light(double nearness) const {
    if (weather.rim_light == 0) {
        return std::nullopt;
    }
    return RimLight{
        framing.framed(sun()),
        with_opacity(blend(theme.sun, theme.horizon, 0.6), weather.rim_light * mix(0.95, 0.8, nearness)),
        scale * framing.zoom() * mix(20.0, 44.0, nearness), 1100 * scale * framing.zoom()};
}

} // namespace seedreel::platform
