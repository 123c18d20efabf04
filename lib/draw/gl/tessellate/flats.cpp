// Tessellates filled rectangles, boxes, peaks and slopes into polygons for outline.glsl.

#include "draw/gl/tessellate/polygons.hpp"

namespace seedreel::gl {
namespace {

constexpr double q16 = 65536;
/// A distance in pixels that is beyond any edge that is drawn, but still fits in a word as a Q16 number.
constexpr double far_away = 8192;
/// How far, in pixels, a pixel's centre can lie outside an edge and still be partly covered, plus a margin
/// for snapping.
constexpr double fringe = 0.6;

std::array<Vec2, 4> corners_of(Rect area) {
    const auto at = [](double x, double y) { return Vec2{x, y}; };
    return {at(area.left, area.top), at(area.right, area.top), at(area.right, area.bottom),
            at(area.left, area.bottom)};
}

/// A rounded box in the coordinates u and v, cut by one more edge. It is the shape that OutlineInputs
/// describes, but its limits and radius are in pixels and not in fixed point.
struct Outline {
    Plane u{};
    Plane v{};
    Vec2 limits;
    double radius = 0;
    Plane cut{word(far_away * q16), 0, 0};
    /// The curvature of the shape: the shader adds `bend * u * u` to v.
    double bend = 0;
    double opacity = 1;
};

void add_outline(Polygons& polygons, std::span<const Vec2> corners, const Outline& outline,
                 const Paint& paint, Coverage coverage = Coverage::exact) {
    const OutlineInputs inputs{
        .u = outline.u,
        .v = outline.v,
        .cut = outline.cut,
        .gradient = distance_plane({0, paint.from}, {0, 1}, q16 / std::max(paint.to - paint.from, 4.0)),
        .u_limit = word(outline.limits.x * q16),
        .v_limit = word(outline.limits.y * q16),
        .radius = word(outline.radius * q16),
        .radius_shift = static_cast<Word>(std::bit_width(static_cast<unsigned>(outline.radius + 2))) + 2,
        .bend = word(outline.bend * 4096),
        .top_color = word(with_opacity(paint.top, 1)),
        .bottom_color = word(with_opacity(paint.bottom, 1)),
        .opacity = polygons.draws_ids() ? 256 : word(outline.opacity * paint.top.a * 256 / 255),
    };
    polygons.polygon({Shader::outline}, corners, inputs, coverage);
}

} // namespace

void shade(Polygons& polygons, const FilledRect& rect) {
    if (!rect.area.empty()) {
        Paint paint = rect.paint;
        paint.top = with_opacity(paint.top, 1);
        add_outline(polygons, corners_of(rect.area), {{}, {}, {far_away, far_away}}, paint);
    }
}

void add(Polygons& polygons, const FilledRect& rect) {
    // The rows and columns that fill only half of their texels are left to the shader.
    const Rect region = polygons.region();
    const Rect all = rect.area.within(region);
    const auto even_end = [](int end, int limit) { return end == limit ? end : end / 2 * 2; };
    const Rect whole{(all.left + 1) / 2 * 2, (all.top + 1) / 2 * 2, even_end(all.right, region.right),
                     even_end(all.bottom, region.bottom)};
    if (whole.empty() || !polygons.takes_shortcuts()) {
        shade(polygons, {all, rect.paint});
        return;
    }
    polygons.fill(whole, rect.paint);
    shade(polygons, {{all.left, all.top, all.right, whole.top}, rect.paint});
    shade(polygons, {{all.left, whole.top, whole.left, whole.bottom}, rect.paint});
    shade(polygons, {{whole.right, whole.top, all.right, whole.bottom}, rect.paint});
    shade(polygons, {{all.left, whole.bottom, all.right, all.bottom}, rect.paint});
}

void add(Polygons& polygons, const Box& box) {
    // A shape thinner than a pixel is drawn a pixel wide and fainter.
    const Vec2 half{std::max(box.half.x, 0.5), std::max(box.half.y, 0.5)};
    const double radius = std::min({box.radius, half.x, half.y});
    const Vec2 across = perpendicular(box.axis);
    // The shader fades an edge over one unit of distance, so a soft box is measured in larger units.
    const Vec2 unit{1 / box.softness.x, 1 / box.softness.y};
    Outline outline{distance_plane(box.centre, box.axis, q16 * unit.x),
                    distance_plane(box.centre, across, q16 * unit.y),
                    {half.x * unit.x - radius * unit.y, (half.y - radius) * unit.y},
                    radius * unit.y};
    outline.opacity = box.half.x * box.half.y / (half.x * half.y);
    const bool is_cut = box.floor < box.centre.y + half.x + half.y;
    if (is_cut) {
        outline.cut = distance_plane({box.centre.x, box.floor}, {0, -1}, q16 * unit.y);
    }

    constexpr double margin = fringe + loose_margin;
    const Vec2 reach = half + Vec2{margin, margin} + (box.softness - Vec2{1, 1}) * 0.5;
    const auto corner = [&](double x, double y) {
        const Vec2 point = box.centre + box.axis * x + across * y;
        return Vec2{point.x, is_cut && box.axis.y == 0 ? std::min(point.y, box.floor + margin) : point.y};
    };
    // An octagon is worth its extra triangles only if the corners' radius is large. A box with a floor keeps
    // a rectangle, because the floor would pull the octagon's corners into the shape.
    constexpr double least_cut_radius = 24;
    if (radius < least_cut_radius || is_cut) {
        add_outline(polygons,
                    std::array{corner(-reach.x, -reach.y), corner(reach.x, -reach.y),
                               corner(reach.x, reach.y), corner(-reach.x, reach.y)},
                    outline, box.paint, Coverage::loose);
        return;
    }
    const Vec2 inner = reach - Vec2{radius, radius} * 0.58;
    add_outline(polygons,
                std::array{corner(-inner.x, -reach.y), corner(inner.x, -reach.y), corner(reach.x, -inner.y),
                           corner(reach.x, inner.y), corner(inner.x, reach.y), corner(-inner.x, reach.y),
                           corner(-reach.x, inner.y), corner(-reach.x, -inner.y)},
                outline, box.paint, Coverage::loose);
}

void add(Polygons& polygons, const Peak& peak) {
    // A peak is drawn as the top corner of a very large rounded box, whose axes are skewed to match the
    // triangle's sides.
    const Vec2 right = normalized(Vec2{peak.height, -peak.half_width});
    const Vec2 left{-right.x, right.y};
    const auto side = [&](Vec2 normal) {
        return plane(peak.apex - Vec2{0.5, 0.5}, far_away * q16, normal * q16);
    };
    const double base = peak.apex.y + peak.height;
    const Outline outline{side(right),
                          side(left),
                          {far_away - peak.radius, far_away - peak.radius},
                          peak.radius,
                          distance_plane({peak.apex.x, base}, {0, -1}, q16)};
    const double top = peak.apex.y + fringe / right.y;
    const double spread = (base + fringe - top) * peak.half_width / peak.height;
    add_outline(polygons,
                std::array<Vec2, 3>{{{peak.apex.x, top},
                                     {peak.apex.x + spread, base + fringe},
                                     {peak.apex.x - spread, base + fringe}}},
                outline, peak.paint);
}

void add(Polygons& polygons, const Slope& slope) {
    const auto [left, middle, right] = slope.heights;
    const double half = slope.area.width() / 2.0;
    const Vec2 centre{slope.area.left + half, middle};
    const Vec2 up = perpendicular(normalized(Vec2{-2 * half, left - right}));
    Outline outline{distance_plane(centre, {1, 0}, q16),
                    plane(centre - Vec2{0.5, 0.5}, far_away * q16, up * q16),
                    {far_away, far_away}};
    outline.bend = -up.y * (left + right - 2 * middle) / (2 * half * half);
    if (const Rect area = slope.area.within(polygons.region()); !area.empty()) {
        add_outline(polygons, corners_of(area), outline, slope.paint);
    }
}

} // namespace seedreel::gl
