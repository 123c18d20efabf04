// Ribbons as strips of quadrilaterals for ribbon.glsl.

#include "gl/polygons.hpp"

namespace seedreel::gl {
namespace {

/// Towards the light, on the screen.
constexpr Vec2 light{-0.6, -0.8};

/// How far a rib's end must lie from the centre line to cover all that ribbon.glsl draws on that side.
double full_extent(const Ribbon& ribbon, const Rib& rib, Vec2 outward) {
    double reach = 1;
    if (ribbon.aura > 0) {
        reach = ribbon.style == Ribbon::Style::glow ? ribbon_reach : 1.43 - 0.375 * dot(outward, light);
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

std::array<Word, 24> attributes(const Ribbon& ribbon, const Rib& a, const Rib& b) {
    const double size =
        std::max({length(b.centre - a.centre), ribbon_reach * std::max(a.half_width, b.half_width), 2.0});
    const double unit = 8192 / size;
    const Vec2 onward = a.tangent + b.tangent;
    const Plane past = distance_plane(a.centre, a.tangent, unit * 16384);
    const Plane before = distance_plane(b.centre, b.tangent, -unit * 16384);
    // Scaled so that it is the true distance along both ribs.
    const Plane side = distance_plane(a.centre, perpendicular(onward),
                                      unit * 16384 * 2 / std::max(dot(onward, onward), 1.0));
    // The product with a distance of up to 13 bits must fit a word.
    const double edge_gain = std::min(256 * 4096 / unit, 262000.0);
    const auto ends = [&](auto value) { return std::array{word(value(a)), word(value(b)) - word(value(a))}; };
    const auto width = ends([&](const Rib& rib) { return rib.half_width * unit; });
    // Shading across a tip need only be roughly right, and its true width is 0.
    const double thinnest = std::max(std::max(a.half_width, b.half_width) * unit / 2, 16.0);
    const auto per_width =
        ends([&](const Rib& rib) { return 0x1p20 / std::max(rib.half_width * unit, thinnest); });
    const auto lit = ends([](const Rib& rib) { return 4096 * dot(perpendicular(rib.tangent), light); });
    const auto tone = ends([](const Rib& rib) { return 4096 * rib.tone; });
    // clang-format off
    return {past.base, past.dx, past.dy, word(4096 * cross(a.tangent, b.tangent) / (1 + std::max(dot(a.tangent, b.tangent), 0.0))),
            before.base, before.dx, before.dy, word(edge_gain),
            side.base, side.dx, side.dy, word(ribbon.color),
            width[0], width[1], per_width[0], per_width[1],
            word(4096 * a.phase), word(4096 * std::clamp(b.phase - a.phase, -100.0, 100.0)), lit[0], lit[1],
            tone[0], tone[1], word(256 * ribbon.rings), word(256 * ribbon.aura)};
    // clang-format on
}

} // namespace

void add(Polygons& polygons, const Ribbon& ribbon) {
    std::array<Vec2, 2> previous{};
    for (std::size_t i = 0; i < ribbon.ribs.size(); ++i) {
        const Rib& rib = ribbon.ribs[i];
        const auto end = [&](double side) {
            const Vec2 outward = perpendicular(rib.tangent) * side;
            return rib.centre + outward * trimmed(ribbon, i, outward, extent(ribbon, i, outward));
        };
        const std::array ends{end(-1), end(1)};
        if (i > 0) {
            polygons.polygon({Shader::ribbon, static_cast<std::uint8_t>(ribbon.style)},
                             std::array{previous[0], previous[1], ends[1], ends[0]},
                             attributes(ribbon, ribbon.ribs[i - 1], rib));
        }
        previous = ends;
    }
}

} // namespace seedreel::gl
