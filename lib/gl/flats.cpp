// Slabs, boxes, peaks and slopes as polygons for outline.glsl.

#include "gl/polygons.hpp"

namespace seedreel::gl {
namespace {

constexpr double q16 = 65536;
/// Further than any edge that is drawn, and still inside a word as Q16.
constexpr double far_away = 8192;
/// How far outside an edge a pixel's centre can be and still get some cover, with room for snapping.
constexpr double fringe = 0.6;

std::array<Vec2, 4> corners_of(Rect area) {
    const auto at = [](double x, double y) { return Vec2{x, y}; };
    return {at(area.left, area.top), at(area.right, area.top), at(area.right, area.bottom),
            at(area.left, area.bottom)};
}

/// The inputs of outline.glsl, in pixels.
struct Outline {
    Plane u{};
    Plane v{};
    Vec2 limits;
    double radius = 0;
    Plane cut{word(far_away * q16), 0, 0};
    /// v gains this times u squared.
    double bend = 0;
    double opacity = 1;
};

void add_outline(Polygons& polygons, std::span<const Vec2> corners, const Outline& outline,
                 const Paint& paint, Fit fit = Fit::exact) {
    const auto& [u, v, limits, radius, cut, bend, opacity] = outline;
    const Plane lower = distance_plane({0, paint.from}, {0, 1}, q16 / std::max(paint.to - paint.from, 4.0));
    const auto shift = static_cast<Word>(std::bit_width(static_cast<unsigned>(radius + 2))) + 2;
    // clang-format off
    polygons.polygon({Shader::outline}, corners, std::array{
        u.base, u.dx, u.dy, word(limits.x * q16),
        v.base, v.dx, v.dy, word(limits.y * q16),
        cut.base, cut.dx, cut.dy, word(radius * q16),
        lower.base, 0, lower.dy, word(with_opacity(paint.top, 1)),
        word(with_opacity(paint.bottom, 1)), shift, word(bend * 4096), word(opacity * paint.top.a * 256 / 255)}, fit);
    // clang-format on
}

} // namespace

void shade(Polygons& polygons, const Slab& slab) {
    if (!slab.area.empty()) {
        Paint paint = slab.paint;
        paint.top = with_opacity(paint.top, 1);
        add_outline(polygons, corners_of(slab.area), {{}, {}, {far_away, far_away}}, paint);
    }
}

void add(Polygons& polygons, const Slab& slab) {
    // The rows and columns that fill only half of their texels are left to the shader.
    const Rect sheet = polygons.sheet();
    const Rect all = slab.area.within(sheet);
    const auto even_end = [](int end, int limit) { return end == limit ? end : end / 2 * 2; };
    const Rect whole{(all.left + 1) / 2 * 2, (all.top + 1) / 2 * 2, even_end(all.right, sheet.right),
                     even_end(all.bottom, sheet.bottom)};
    if (whole.empty()) {
        shade(polygons, {all, slab.paint});
        return;
    }
    polygons.fill(whole, slab.paint);
    shade(polygons, {{all.left, all.top, all.right, whole.top}, slab.paint});
    shade(polygons, {{all.left, whole.top, whole.left, whole.bottom}, slab.paint});
    shade(polygons, {{whole.right, whole.top, all.right, whole.bottom}, slab.paint});
    shade(polygons, {{all.left, whole.bottom, all.right, all.bottom}, slab.paint});
}

void add(Polygons& polygons, const Box& box) {
    // A shape thinner than a pixel is drawn a pixel wide and fainter.
    const Vec2 half{std::max(box.half.x, 0.5), std::max(box.half.y, 0.5)};
    const double radius = std::min({box.radius, half.x, half.y});
    const Vec2 across = perpendicular(box.axis);
    Outline outline{distance_plane(box.centre, box.axis, q16), distance_plane(box.centre, across, q16),
                    half - Vec2{radius, radius}, radius};
    outline.opacity = box.half.x * box.half.y / (half.x * half.y);
    const bool is_cut = box.floor < box.centre.y + half.x + half.y;
    if (is_cut) {
        outline.cut = distance_plane({box.centre.x, box.floor}, {0, -1}, q16);
    }

    constexpr double margin = fringe + loose_margin;
    const Vec2 reach = half + Vec2{margin, margin};
    const auto corner = [&](double x, double y) {
        const Vec2 point = box.centre + box.axis * x + across * y;
        return Vec2{point.x, is_cut && box.axis.y == 0 ? std::min(point.y, box.floor + margin) : point.y};
    };
    // Cutting the corners off pays for its extra triangles only when they are large, and a floor would
    // pull them into the shape.
    constexpr double least_cut_radius = 24;
    if (radius < least_cut_radius || is_cut) {
        add_outline(polygons,
                    std::array{corner(-reach.x, -reach.y), corner(reach.x, -reach.y),
                               corner(reach.x, reach.y), corner(-reach.x, reach.y)},
                    outline, box.paint, Fit::loose);
        return;
    }
    const Vec2 inner = reach - Vec2{radius, radius} * 0.58;
    add_outline(polygons,
                std::array{corner(-inner.x, -reach.y), corner(inner.x, -reach.y), corner(reach.x, -inner.y),
                           corner(reach.x, inner.y), corner(inner.x, reach.y), corner(-inner.x, reach.y),
                           corner(-reach.x, inner.y), corner(-reach.x, -inner.y)},
                outline, box.paint, Fit::loose);
}

void add(Polygons& polygons, const Peak& peak) {
    // The top corner of a very large box whose two sides are skewed to the triangle's.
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
    if (const Rect area = slope.area.within(polygons.sheet()); !area.empty()) {
        add_outline(polygons, corners_of(area), outline, slope.paint);
    }
}

} // namespace seedreel::gl
