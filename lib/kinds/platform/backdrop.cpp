#include "kinds/platform/backdrop.hpp"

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
    Range{0.55, 350, 75, 820, 1.0, 34},
    Range{0.32, 465, 95, 700, 0.5, 19},
    Range{0.16, 600, 135, 520, 0.0, 0},
};

} // namespace

Backdrop::Backdrop(Random random) : random_(random.fork(1)), noise_(random.below(65536), 2, 2.3) {}

void Backdrop::add(const Viewport& viewport, const Theme& theme, double scale, double scrolled, double period,
                   Ridges& ridges) const {
    int lane = 0;
    for (const Range& range : ranges_from_the_front) {
        Random random = random_.fork(++lane);
        const Vec3 origin{random.between(0, 1024), random.between(0, 1024), random.between(0, 1024)};
        const Parallax layer(scrolled, period, range.speed_ratio);
        const auto height = [&](double x) {
            const double rise =
                repeating(x / scale + layer.offset, layer.period, range.wavelength,
                          [&](double at) { return noise_(origin + Vec3{at / range.wavelength, 0, 0}); });
            return viewport.bottom - (range.altitude + range.swell * rise) * scale;
        };
        const Color crest = blend(theme.far_hill, theme.near_hill, range.nearness);
        const double base = viewport.bottom - range.altitude * scale;
        // The nearest darkens into the gaps; the others pale into the haze.
        ridges.add(height, lane == 1 ? Paint(crest, base, darker(crest, 0.55), viewport.size.height)
                                     : Paint(crest, base - range.swell * scale / 2,
                                             blend(crest, theme.horizon, 0.45), base + 230 * scale));
        if (range.tree_size > 0) {
            Shapes trees;
            layer.scatter(-2 * range.tree_size, viewport.size.width / scale + 2 * range.tree_size,
                          2.6 * range.tree_size, random, [&](double x, Random own) {
                              const double size = range.tree_size * own.between(0.65, 1.15) * scale;
                              if (own.chance(theme.tree == Tree::cactus ? 0.25 : 0.6)) {
                                  draw_far_tree({trees, {x * scale, height(x * scale) + 0.1 * size}, size},
                                                theme.tree, darker(crest, 0.07));
                              }
                          });
            ridges.add(trees);
        }
    }
}

} // namespace seedreel::platform
