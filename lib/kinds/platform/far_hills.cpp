#include "kinds/platform/far_hills.hpp"

#include "kinds/platform/props.hpp"

namespace seedreel::platform {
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

void FarHills::add(const Viewport& viewport, const Sky& sky, const Scroll& scroll, Ridges& ridges) const {
    const Theme& theme = sky.theme;
    const double scale = sky.scale * sky.framing.zoom();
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
        const Paint paint = number == 1 ? Paint(crest, base, darker(crest, 0.55), viewport.corner.y)
                                        : Paint(crest, base - range.swell * scale / 2,
                                                blend(crest, theme.horizon, 0.45), base + 230 * scale);
        ridges.add(height, number == 1 ? paint : sky.misted(paint, 1 - range.nearness / 2),
                   sky.rim_light(range.nearness));
        if (range.tree_size > 0) {
            Shapes trees;
            const double left = -viewport.corner.x / scale;
            parallax.scatter(
                left - 2 * range.tree_size, left + viewport.size.width / scale + 2 * range.tree_size,
                2.6 * range.tree_size, random, [&](double x, Random tree_random, std::int64_t) {
                    const double size = range.tree_size * tree_random.between(0.65, 1.15) * scale;
                    if (tree_random.chance(theme.tree == Tree::cactus ? 0.25 : 0.6)) {
                        const double foot = viewport.corner.x + x * scale;
                        draw_far_tree({trees, {foot, height(foot) + 0.1 * size}, size}, theme.tree,
                                      darker(crest, 0.07));
                    }
                });
            ridges.add(trees);
        }
        if (number < std::ssize(ranges_from_the_front)) {
            ridges.add(sky.mist_banks(sky.framing.unframed({0, base}).y, parallax, random.fork(-1)));
        }
    }
}

} // namespace seedreel::platform
