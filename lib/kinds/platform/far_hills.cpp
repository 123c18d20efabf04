#include "kinds/platform/far_hills.hpp"

#include "kinds/platform/props.hpp"

namespace seedreel::platform {
namespace {

/// In design pixels.
struct Range {
    double speed_ratio;
    /// Above the level's bottom edge.
    double altitude;
    double swell;
    double wavelength;
    double nearness;
    /// 0 for a bare ridge.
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
        // The nearest darkens into the gaps; the others pale into the haze.
        ridges.add(height, number == 1 ? Paint(crest, base, darker(crest, 0.55), viewport.corner.y)
                                       : Paint(crest, base - range.swell * scale / 2,
                                               blend(crest, theme.horizon, 0.45), base + 230 * scale));
        if (range.tree_size > 0) {
            Shapes trees;
            const double left = -viewport.corner.x / scale;
            parallax.scatter(left - 2 * range.tree_size,
                             left + viewport.size.width / scale + 2 * range.tree_size, 2.6 * range.tree_size,
                             random, [&](double x, Random own) {
                                 const double size = range.tree_size * own.between(0.65, 1.15) * scale;
                                 if (own.chance(theme.tree == Tree::cactus ? 0.25 : 0.6)) {
                                     const double foot = viewport.corner.x + x * scale;
                                     draw_far_tree({trees, {foot, height(foot) + 0.1 * size}, size},
                                                   theme.tree, darker(crest, 0.07));
                                 }
                             });
            ridges.add(trees);
        }
    }
}

} // namespace seedreel::platform
