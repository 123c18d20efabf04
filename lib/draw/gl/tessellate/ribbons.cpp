// Tessellates ribbons into strips of quadrilaterals, for ribbon.glsl and silk.glsl.

#include "draw/gl/tessellate/ribbons.hpp"
#include "draw/gl/tessellate/polygons.hpp"
#include <utility>

namespace seedreel::gl {
namespace {

/// The unit vector towards the light, in screen coordinates.
constexpr Vec2 light{-0.6, -0.8};
/// How far the drop shadow of ribbon.glsl reaches from its centre, in half widths of the ribbon.
constexpr double shadow_reach = 1.43;
/// How far the drop shadow is shifted away from the light, in half widths of the ribbon.
constexpr double shadow_offset = 0.375;

/// Returns how far, in pixels, a section must extend from the centre line in the direction `outward` to cover
/// all that ribbon.glsl draws on that side.
double full_extent(const Ribbon& ribbon, const CrossSection& section, Vec2 outward) {
    double reach = 1;
    if (ribbon.halo > 0) {
        reach = ribbon.style == Ribbon::Style::glow ? ribbon_reach
                                                    : shadow_reach - shadow_offset * dot(outward, light);
    }
    return std::max(section.half_width * reach, section.half_width + 0.8);
}

/// Returns the ratio of the length of a piece's outline to the length of its centre line. The ratio is large
/// at a blunt tip.
double outline_stretch(const CrossSection& a, const CrossSection& b) {
    constexpr double steepest = 12;
    const double slope = std::min(
        std::abs(b.half_width - a.half_width) / std::max(length(b.centre - a.centre), 1e-6), steepest);
    return std::sqrt(1 + slope * slope);
}

/// Returns how far, in pixels, a section must extend in the direction `outward`. This is `full_extent` plus
/// an allowance for the bulge of the curved pieces on either side of the section.
double extent(const Ribbon& ribbon, std::size_t index, Vec2 outward) {
    const CrossSection& section = ribbon.sections[index];
    const double reach = full_extent(ribbon, section, outward);
    double bulge = 0;
    for (const std::size_t other : {index - 1, index + 1}) {
        if (other < ribbon.sections.size()) {
            const CrossSection& next = ribbon.sections[other];
            const Vec2 chord = next.centre - section.centre;
            const double turn = cross(section.tangent, next.tangent);
            bulge = std::max(bulge, -dot(chord, outward) * 0.3 + reach * turn * turn * 0.15);
            bulge = std::max(bulge, ribbon.is_smooth ? outline_stretch(section, next) - 1 : 0);
        }
    }
    return reach + bulge;
}

/// Returns a section's `reach` in the direction `outward`, shortened on the inside of a tight bend. There,
/// sections would cross and fold the strip over. So a section ends where a nearby part of the body becomes
/// the closer one, and both sides of the bend meet in a crease.
double creased(const Ribbon& ribbon, std::size_t index, Vec2 outward, double reach) {
    // Silk would show an overlap as a line.
    const double overlap = ribbon.style == Ribbon::Style::silk ? 0 : 0.75;
    constexpr int most_neighbours = 48;
    const std::vector<CrossSection>& sections = ribbon.sections;
    const CrossSection& section = sections[index];
    double end = reach;
    for (const std::size_t step : {SIZE_MAX, std::size_t{1}}) {
        std::size_t other = index + step;
        for (int count = 0; count < most_neighbours && other < sections.size(); ++count, other += step) {
            const Vec2 offset = sections[other].centre - section.centre;
            // The search stops at distant sections, and after about a half turn, where the body crosses over
            // itself and does not crease.
            if (dot(offset, offset) > 4 * reach * reach ||
                dot(sections[other].tangent, section.tangent) < -0.9) {
                break;
            }
            const double thinner = std::min(sections[other].half_width - section.half_width, 0.0) * reach /
                                   std::max(section.half_width, 0.5);
            const double closing = dot(offset, outward) + thinner;
            if (closing > 0) {
                end = std::min(end, (dot(offset, offset) - thinner * thinner) / (2 * closing) + overlap);
            }
        }
    }
    return end;
}

int style_of(const Ribbon& ribbon) {
    if (ribbon.style == Ribbon::Style::glossy) {
        return ribbon.is_smooth ? smooth_style : glossy_style;
    }
    return ribbon.style == Ribbon::Style::flat ? flat_style : glow_style;
}

/// Returns the strength of a smooth ribbon's shadow at each section, from 0 to 1, on the side that `side` (-1
/// or 1) selects. The shadow fades out towards a tip, and towards a crease, which would cut it into a wedge.
std::vector<double> shadow_strengths(const Ribbon& ribbon, double side) {
    const std::vector<CrossSection>& sections = ribbon.sections;
    const double widest = std::ranges::max(sections, {}, &CrossSection::half_width).half_width;
    std::vector<double> strengths;
    for (const CrossSection& section : sections) {
        const Vec2 outward = perpendicular(section.tangent) * side;
        const double reach = full_extent(ribbon, section, outward);
        const double room = creased(ribbon, strengths.size(), outward, 1.6 * reach) / std::max(reach, 0.1);
        strengths.push_back(std::min(saturate((room - 1) / 0.6),
                                     saturate(3 * section.half_width / std::max(widest, 0.1) - 1)));
    }
    // Two passes limit how fast the strength can change along the body.
    const auto limit = [&](std::size_t i, std::size_t from) {
        strengths[i] =
            std::min(strengths[i],
                     strengths[from] + length(sections[i].centre - sections[from].centre) / (2 * widest + 1));
    };
    for (std::size_t i = 1; i < sections.size(); ++i) {
        limit(i, i - 1);
    }
    for (std::size_t i = sections.size() - 1; i > 0; --i) {
        limit(i - 1, i);
    }
    return strengths;
}

RibbonInputs piece_between(const Ribbon& ribbon, const CrossSection& a, const CrossSection& b) {
    const double size =
        std::max({length(b.centre - a.centre), ribbon_reach * std::max(a.half_width, b.half_width), 2.0});
    const double unit = 8192 / size;
    const Vec2 onward = a.tangent + b.tangent;
    const double plane_unit = unit * 16384;
    const auto ramp = [&](auto value) { return Ramp{word(value(a)), word(value(b)) - word(value(a))}; };
    // The width is given a lower limit, because a tip's true width is 0 and its shading need only be roughly
    // right.
    const double thinnest = std::max(std::max(a.half_width, b.half_width) * unit / 2, 16.0);
    return {
        .past_start = distance_plane(a.centre, a.tangent, plane_unit),
        .before_end = distance_plane(b.centre, b.tangent, -plane_unit),
        // This plane is scaled so that it gives the true distance along both cross-sections.
        .beside_chord = distance_plane(a.centre, perpendicular(onward),
                                       plane_unit * 2 / std::max(dot(onward, onward), 1.0)),
        .curvature =
            word(4096 * cross(a.tangent, b.tangent) / (1 + std::max(dot(a.tangent, b.tangent), 0.0))),
        // This factor is limited so that its product with a 13-bit length fits in a word.
        .length_to_pixel =
            word(std::min(256 * 4096 / unit / (ribbon.is_smooth ? outline_stretch(a, b) : 1), 262000.0)),
        .color = word(ribbon.color),
        .half_width = ramp([&](const CrossSection& at) { return at.half_width * unit; }),
        .inverse_width =
            ramp([&](const CrossSection& at) { return 0x1p20 / std::max(at.half_width * unit, thinnest); }),
        .ring_phase = {word(4096 * a.phase), word(4096 * std::clamp(b.phase - a.phase, -100.0, 100.0))},
        .light_across =
            ramp([](const CrossSection& at) { return 4096 * dot(perpendicular(at.tangent), light); }),
        .tone = ramp([](const CrossSection& at) { return 4096 * at.tone; }),
        .ring_depth = word(256 * ribbon.rings),
        .halo = word(256 * ribbon.halo),
    };
}

SilkInputs silk_between(const RibbonInputs& piece, const CrossSection& a, const CrossSection& b) {
    const auto ramp = [](double from, double to) {
        return Ramp{word(4096 * from), word(4096 * to) - word(4096 * from)};
    };
    return {piece.past_start,           piece.before_end, piece.beside_chord,  piece.curvature,
            piece.length_to_pixel,      piece.half_width, piece.inverse_width, ramp(a.turn, b.turn),
            ramp(a.opacity, b.opacity), word(a.color),    word(b.color)};
}

} // namespace

RibbonCutter::RibbonCutter(const Ribbon& ribbon) : ribbon_(ribbon) {
    if (ribbon.is_smooth) {
        shadows_ = {shadow_strengths(ribbon, -1), shadow_strengths(ribbon, 1)};
    }
}

SectionEnds RibbonCutter::ends(std::size_t index) const {
    const CrossSection& section = ribbon_.sections[index];
    const auto end = [&](double side) {
        const Vec2 outward = perpendicular(section.tangent) * side;
        return section.centre + outward * creased(ribbon_, index, outward, extent(ribbon_, index, outward));
    };
    return {end(-1), end(1)};
}

SectionEnds RibbonCutter::uncreased_ends(std::size_t index) const {
    const CrossSection& section = ribbon_.sections[index];
    const Vec2 outward = perpendicular(section.tangent);
    return {section.centre - outward * extent(ribbon_, index, outward * -1),
            section.centre + outward * extent(ribbon_, index, outward)};
}

RibbonInputs RibbonCutter::add_piece(Polygons& polygons, std::size_t index,
                                     const std::array<Vec2, 4>& corners) const {
    const CrossSection& a = ribbon_.sections[index - 1];
    const CrossSection& b = ribbon_.sections[index];
    RibbonInputs piece = piece_between(ribbon_, a, b);
    if (ribbon_.is_smooth) {
        const auto byte = [this](double strength) {
            return static_cast<std::uint8_t>(word(255 * ribbon_.halo * strength));
        };
        piece.halo = word(Color{byte(shadows_[0][index - 1]), byte(shadows_[0][index]),
                                byte(shadows_[1][index - 1]), byte(shadows_[1][index])});
    }
    if (ribbon_.style == Ribbon::Style::silk) {
        polygons.polygon({Shader::silk}, corners, silk_between(piece, a, b));
    } else {
        polygons.polygon({Shader::ribbon, style_of(ribbon_)}, corners, piece);
    }
    return piece;
}

void add(Polygons& polygons, const Ribbon& ribbon) {
    const RibbonCutter cutter(ribbon);
    SectionEnds ends{};
    for (std::size_t i = 0; i < ribbon.sections.size(); ++i) {
        const SectionEnds previous = std::exchange(ends, cutter.ends(i));
        if (i > 0) {
            cutter.add_piece(polygons, i, corners_between(previous, ends));
        }
    }
}

} // namespace seedreel::gl
