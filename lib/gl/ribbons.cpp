// Ribbons as strips of quadrilaterals for ribbon.glsl.

#include "gl/painter.hpp"

namespace seedreel::gl {
namespace {

/// Towards the light, on the screen.
constexpr Vec2 light{-0.6, -0.8};

/// How far a rib's end must lie from the centre line to cover all that ribbon.glsl draws on that side.
double full_extent(const Ribbon& ribbon, const Rib& rib, Vec2 outward) {
    double reach = 1;
    if (ribbon.aura > 0) {
        reach = ribbon.style == Ribbon::Style::glow ? ribbon_reach : 1.66 - 0.415 * dot(outward, light);
    }
    return std::max(rib.half_width * reach, rib.half_width + 0.8);
}

/// The same, allowing for the bulge of the pieces on either side of the rib.
double extent(const Ribbon& ribbon, std::size_t index, Vec2 outward) {
    const Rib& rib = ribbon.ribs[index];
    const double reach = full_extent(ribbon, rib, outward);
    double bulge = 0;
    for (const std::size_t other : {index - 1, index + 1}) {
        if (other < ribbon.ribs.size()) {
            const Rib& next = ribbon.ribs[other];
            const Vec2 chord = next.centre - rib.centre;
            const double turn = cross(rib.tangent, next.tangent);
            bulge = std::max(bulge, -dot(chord, outward) * 0.3 + reach * turn * turn * 0.15);
        }
    }
    return reach + bulge;
}

/// On the inside of a tight bend, ribs would cross and fold the strip over. This ends a rib where a
/// nearby part of the body is closer than its own, so that both sides of the bend meet in a crease.
double trimmed(const Ribbon& ribbon, std::size_t index, Vec2 outward, double reach) {
    constexpr double overlap = 0.75;
    constexpr int most_neighbours = 48;
    const std::vector<Rib>& ribs = ribbon.ribs;
    const Rib& rib = ribs[index];
    double end = reach;
    for (const std::size_t step : {SIZE_MAX, std::size_t{1}}) {
        std::size_t other = index + step;
        for (int count = 0; count < most_neighbours && other < ribs.size(); ++count, other += step) {
            const Vec2 offset = ribs[other].centre - rib.centre;
            // Past a half turn or so, the body is crossing itself and lies over.
            if (dot(offset, offset) > 4 * reach * reach || dot(ribs[other].tangent, rib.tangent) < -0.9) {
                break;
            }
            const double thinner = std::min(ribs[other].half_width - rib.half_width, 0.0) * reach /
                                   std::max(rib.half_width, 0.5);
            const double closing = dot(offset, outward) + thinner;
            if (closing > 0) {
                end = std::min(end, (dot(offset, offset) - thinner * thinner) / (2 * closing) + overlap);
            }
        }
    }
    return end;
}

Word pair(double first, double second) {
    return static_cast<Word>((static_cast<std::uint32_t>(word(first)) & 0xffffU) |
                             static_cast<std::uint32_t>(word(second)) << 16U);
}

std::array<Word, 24> attributes(const Ribbon& ribbon, const Rib& a, const Rib& b) {
    const double size =
        std::max({length(b.centre - a.centre), ribbon_reach * std::max(a.half_width, b.half_width), 2.0});
    const double unit = 8192 / size;
    const Vec2 normal_a = perpendicular(a.tangent);
    const Vec2 normal_b = perpendicular(b.tangent);
    const Plane past = distance_plane(a.centre, a.tangent, unit * 16384);
    const Plane before = distance_plane(b.centre, b.tangent, -unit * 16384);
    const Plane side_a = distance_plane(a.centre, normal_a, unit * 16384);
    const Plane side_b = distance_plane(b.centre, normal_b, unit * 16384);
    // The product with a distance of up to 13 bits must fit a word.
    const double edge_gain = std::min(256 * 4096 / unit, 262000.0);
    // clang-format off
    return {past.base, past.dx, past.dy, word(-2 * 4096 * cross(a.tangent, b.tangent)),
            before.base, before.dx, before.dy, pair(a.half_width * unit, b.half_width * unit),
            side_a.base, side_a.dx, side_a.dy, word(edge_gain),
            side_b.base, side_b.dx, side_b.dy, pair(4096 * dot(a.tangent, light), 4096 * dot(b.tangent, light)),
            pair(4096 * dot(normal_a, light), 4096 * dot(normal_b, light)), word(4096 * a.phase),
                word(4096 * std::clamp(b.phase - a.phase, -100.0, 100.0)), word(256 * ribbon.rings),
            word(a.color), word(b.color), word(256 * ribbon.aura), static_cast<Word>(ribbon.style)};
    // clang-format on
}

} // namespace

void add(Painter& painter, const Ribbon& ribbon) {
    std::array<Vec2, 2> previous{};
    for (std::size_t i = 0; i < ribbon.ribs.size(); ++i) {
        const Rib& rib = ribbon.ribs[i];
        const auto end = [&](double side) {
            const Vec2 outward = perpendicular(rib.tangent) * side;
            return rib.centre + outward * trimmed(ribbon, i, outward, extent(ribbon, i, outward));
        };
        const std::array ends{end(-1), end(1)};
        if (i > 0) {
            painter.polygon(Shader::ribbon, std::array{previous[0], previous[1], ends[1], ends[0]},
                            attributes(ribbon, ribbon.ribs[i - 1], rib));
        }
        previous = ends;
    }
}

} // namespace seedreel::gl
