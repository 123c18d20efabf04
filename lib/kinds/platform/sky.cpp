#include "kinds/platform/sky.hpp"

#include "kinds/platform/props.hpp"

namespace seedreel::platform {

void Sky::add_stars(Vec2 corner, double horizon, Random star_random, Shapes& shapes) const {
    const int count = std::min(round_to_int(size.width * horizon / (scale * scale) / 6000), 20'000);
    for (int star = 0; star < count; ++star) {
        const Vec2 at = corner + Vec2{star_random.unit() * size.width, star_random.unit() * horizon};
        const double brightness = star_random.unit();
        shapes.emplace_back(framing.framed(
            disc(at, scale * (0.9 + 1.5 * brightness * brightness),
                 with_opacity(theme.sun, (0.4 + 0.6 * brightness) * saturate(1 - at.y / horizon)))));
    }
}

void Sky::add_background(double horizon, Shapes& shapes) const {
    shapes.emplace_back(
        FilledRect{Rect::of(size), framing.framed(Paint{theme.zenith, 0, theme.horizon, horizon})});
    Random sky_random = random;
    const Vec2 sun{size.width * sky_random.between(0.62, 0.82), horizon * theme.sun_height / 0.6};
    for (int row = floor_to_int(framing.top_left().y / horizon); theme.stars && row <= 0; ++row) {
        for (int column = floor_to_int(framing.top_left().x / size.width);
             column * size.width < framing.bottom_right().x; ++column) {
            const Vec2 corner{static_cast<double>(column * size.width), row * horizon};
            add_stars(corner, horizon, corner == Vec2{} ? sky_random : sky_random.fork(row).fork(column),
                      shapes);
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
        std::max(spacing, 100.0), random, [&](double x, Random cloud_random) {
            // A cloud that comes round again within the frame does so at another height and size.
            const Vec2 swell = parallax.is_hurried ? direction(x / 2300) : Vec2{};
            const double base = mix(110 * scale, lowest, cloud_random.unit()) + 55 * scale * swell.y;
            const double unit = cloud_random.between(24, 42) * scale * (1 + 0.25 * swell.x);
            const double side = cloud_random.chance(0.5) ? 1 : -1;
            const Paint paint(theme.cloud, base - 1.2 * unit, blend(theme.cloud, theme.far_hill, 0.3), base);
            // Each puff is given as its x offset, its height and its radius.
            for (const Vec3 puff : {Vec3{-1.5, 0.6, 0.95}, Vec3{-0.1, 1.0, 1.35}, Vec3{1.45, 0.55, 0.9}}) {
                Box box = disc({x * scale + side * puff.x * unit, base - puff.y * unit},
                               puff.z * unit * cloud_random.between(0.9, 1.1), paint);
                box.floor = base - 0.3 * unit;
                shapes.emplace_back(framing.framed(box));
            }
            shapes.emplace_back(
                framing.framed(stroke({x * scale - 2.6 * unit, base - 0.42 * unit},
                                      {x * scale + 2.6 * unit, base - 0.42 * unit}, 0.42 * unit, paint)));
        });
}

namespace {

/// One range of distant hills. Lengths are in design pixels.
struct Range {
    double speed_ratio;
    /// The range's mean height above the level's bottom edge.
    double altitude;
    double swell;
    double wavelength;
    double nearness;
    /// The size of the trees on the range, or 0 if it has none.
    double tree_size;
};

constexpr std::array ranges_from_the_front{
    Range{FarHills::speed_ratios[0], 350, 75, 820, 1.0, 34},
    Range{FarHills::speed_ratios[1], 465, 95, 700, 0.5, 19},
    Range{FarHills::speed_ratios[2], 600, 135, 520, 0.0, 0},
};

} // namespace

FarHills::FarHills(Random random) : random_(random.fork(1)), noise_(random.below(65536), 2, 2.3) {}

void FarHills::add(const Viewport& viewport, const Theme& theme, double scale, const Scroll& scroll,
                   Ridges& ridges) const {
    int number = 0;
    for (const Range& range : ranges_from_the_front) {
        Random random = random_.fork(++number);
        const Vec3 origin{random.between(0, 1024), random.between(0, 1024), random.between(0, 1024)};
        const Parallax parallax(scroll, range.speed_ratio);
        const auto height = [&](double x) {
            const auto noise = [&](double at) { return noise_(origin + Vec3{at / range.wavelength, 0, 0}); };
            const double across = (x - viewport.corner.x) / scale;
            const double rise = parallax.on_swell(
                repeating(across + parallax.offset, parallax.period, range.wavelength, noise),
                [&] { return noise(across / 2 + 9 * range.wavelength); });
            return viewport.bottom - (range.altitude + range.swell * rise) * scale;
        };
        const Color crest = blend(theme.far_hill, theme.near_hill, range.nearness);
        const double base = viewport.bottom - range.altitude * scale;
        // The nearest range darkens downwards, where it shows through gaps in the ground. The others pale
        // into the haze.
        ridges.add(height, number == 1 ? Paint(crest, base, darker(crest, 0.55), viewport.corner.y)
                                       : Paint(crest, base - range.swell * scale / 2,
                                               blend(crest, theme.horizon, 0.45), base + 230 * scale));
        if (range.tree_size > 0) {
            Shapes trees;
            const double left = -viewport.corner.x / scale;
            parallax.scatter(
                left - 2 * range.tree_size, left + viewport.size.width / scale + 2 * range.tree_size,
                2.6 * range.tree_size, random, [&](double x, Random tree_random) {
                    const double size = range.tree_size * tree_random.between(0.65, 1.15) * scale;
                    if (tree_random.chance(theme.tree == Tree::cactus ? 0.25 : 0.6)) {
                        const double foot = viewport.corner.x + x * scale;
                        draw_far_tree({trees, {foot, height(foot) + 0.1 * size}, size}, theme.tree,
                                      darker(crest, 0.07));
                    }
                });
            ridges.add(trees);
        }
    }
}

} // namespace seedreel::platform
