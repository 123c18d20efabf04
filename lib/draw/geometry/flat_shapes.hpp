#pragma once

// Shapes in the frame's pixels, y down, laid over what was drawn before. Each works out its own edge
// coverage.

#include "core/base/math.hpp"
#include "core/image/color.hpp"
#include "core/image/image.hpp"

#include <array>
#include <vector>

namespace seedreel {

/// One colour, or a vertical gradient that holds its end colours beyond its ends.
struct Paint {
    Paint(Color color) : top(color), bottom(color) {} // NOLINT(*-explicit-*): a colour is a paint
    Paint(Color top_color, double top_y, Color bottom_color, double bottom_y)
        : top(top_color), bottom(bottom_color), from(top_y), to(bottom_y) {}

    Color top;
    Color bottom;
    double from = 0;
    double to = 1;
};

/// An opaque rectangle of whole pixels. It needs no blending, so it is the cheapest way to fill an area.
struct FilledRect {
    Rect area;
    Paint paint;
};

/// A rectangle with round corners, which makes discs and strokes too.
struct Box {
    static constexpr double no_floor = 2.0 * max_side;

    Vec2 centre;
    /// Along and across `axis`, corners included.
    Vec2 half;
    double radius = 0;
    Paint paint;
    Vec2 axis{1, 0};
    /// Nothing is drawn below this line.
    double floor = no_floor;
};

/// An upright triangle with a round top.
struct Peak {
    Vec2 apex;
    double height = 0;
    double half_width = 0;
    double radius = 0;
    Paint paint;
};

/// One column of a ridge: all of `area` that lies below a parabola.
struct Slope {
    Rect area;
    /// The ridge's y at the area's left edge, middle and right edge.
    std::array<double, 3> heights{};
    Paint paint;
};

/// A ribbon at one point along its length.
struct CrossSection {
    Vec2 centre;
    /// A unit vector towards the next section.
    Vec2 tangent;
    double half_width = 0;
    /// Counts rings along the body: there is a groove at each whole number.
    double phase = 0;
    /// Lightens a glossy body above 0, up to a half, and darkens it below.
    double tone = 0;
    /// Silk has these instead of the last two: its own colour, how opaque it is, and the sine of its twist.
    Color color = transparent;
    double opacity = 1;
    double turn = 0;
};

/// A round body along a smooth curve. Later parts lie over earlier ones where it crosses itself.
struct Ribbon {
    enum class Style : std::uint8_t { glossy, flat, glow, silk };

    /// From each to the next is an arc of a circle, of 30 degrees at most.
    std::vector<CrossSection> sections;
    Color color;
    Style style = Style::glossy;
    /// The depth of the grooves, 0 to 1.
    double rings = 0;
    /// The strength of the shadow or the glow around the body, 0 to 1.
    double halo = 0;
    /// For a glossy body: has true outlines at blunt tips, and no shadow in a crease.
    bool is_smooth = false;
};

/// How far from the centre line a ribbon's shadow or glow can lie, in half widths.
inline constexpr double ribbon_reach = 2.4;

inline Box disc(Vec2 centre, double radius, const Paint& paint) {
    return {centre, {radius, radius}, radius, paint};
}

/// A line with round ends.
inline Box stroke(Vec2 from, Vec2 to, double radius, const Paint& paint) {
    return {
        mix(from, to, 0.5), {length(to - from) / 2 + radius, radius}, radius, paint, normalized(to - from)};
}

inline Box rectangle(Vec2 top_left, Vec2 bottom_right, double radius, const Paint& paint) {
    return {mix(top_left, bottom_right, 0.5), (bottom_right - top_left) * 0.5, radius, paint};
}

} // namespace seedreel
