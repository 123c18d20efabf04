#pragma once

// Two-dimensional shapes. Their coordinates are the frame's pixels, with y pointing down. Each shape is
// blended over what was drawn before it, and computes the coverage of its edges analytically.

#include "core/base/math.hpp"
#include "core/image/color.hpp"
#include "core/image/image.hpp"

#include <array>
#include <vector>

namespace seedreel {

/// A shape's fill: either one colour, or a vertical gradient from `top` at y = `from` to `bottom` at y =
/// `to`. Beyond its ends, a gradient keeps its end colours.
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

/// A rectangle with rounded corners. Discs and strokes are also drawn as boxes.
struct Box {
    static constexpr double no_floor = 2.0 * max_side;

    Vec2 centre;
    /// Half the box's size along `axis` (x) and across it (y), including the rounded corners.
    Vec2 half;
    double radius = 0;
    Paint paint;
    Vec2 axis{1, 0};
    /// The y coordinate below which the box is cut off.
    double floor = no_floor;
    /// The width over which the edge fades out, in pixels, along `axis` (x) and across it (y). It is centred
    /// on the outline, and 1 gives a sharp edge. If the two differ, the corners are stretched in the same
    /// ratio.
    Vec2 softness{1, 1};
};

/// An upright triangle with a round top.
struct Peak {
    Vec2 apex;
    double height = 0;
    double half_width = 0;
    double radius = 0;
    Paint paint;
};

/// One column of a hill's silhouette. It fills the part of `area` that lies below a parabola.
struct Slope {
    Rect area;
    /// The parabola's y at the left edge, the middle and the right edge of `area`.
    std::array<double, 3> heights{};
    Paint paint;
};

/// The shape and look of a ribbon at one point along its length.
struct CrossSection {
    Vec2 centre;
    /// A unit vector towards the next section.
    Vec2 tangent;
    double half_width = 0;
    /// The position along the body, counted in rings. There is a groove at each whole number.
    double phase = 0;
    /// A brightness offset for a glossy body. Values above 0, up to 0.5, lighten it, and values below 0
    /// darken it.
    double tone = 0;
    /// The colour of a silk ribbon at this section. The silk style uses `color`, `opacity` and `turn`, and
    /// ignores `phase` and `tone`.
    Color color = transparent;
    double opacity = 1;
    /// The sine of a silk ribbon's angle of twist, which is 0 where it lies flat.
    double turn = 0;
};

/// A strip along a smooth curve, such as a worm's body. Where it crosses itself, later parts lie over earlier
/// ones.
struct Ribbon {
    enum class Style : std::uint8_t { glossy, flat, glow, silk };

    /// The cross-sections, in order along the ribbon. Each is joined to the next by a circular arc of at most
    /// 30 degrees.
    std::vector<CrossSection> sections;
    Color color;
    Style style = Style::glossy;
    /// The depth of the grooves between the body's rings, from 0 to 1.
    double rings = 0;
    /// The strength of the shadow or the glow around the body, from 0 to 1.
    double halo = 0;
    /// Whether a glossy body is drawn with two refinements: its outline is antialiased correctly at blunt
    /// tips, and its shadow fades out in the crease of a tight bend.
    bool is_smooth = false;
};

/// The farthest that a ribbon's shadow or glow can reach from its centre line, in half widths.
inline constexpr double ribbon_reach = 2.4;

inline Box disc(Vec2 centre, double radius, const Paint& paint) {
    return {centre, {radius, radius}, radius, paint};
}

/// Returns a level ellipse with a soft edge. `blur` is the width of that edge as a share of the ellipse's
/// half size, so at 2 the fade begins at the centre.
inline Box soft_ellipse(Vec2 centre, Vec2 half, double blur, const Paint& paint) {
    const double edge = std::max(blur * half.y, 1.0);
    return {centre, half, half.y, paint, {1, 0}, Box::no_floor, {edge * half.x / half.y, edge}};
}

/// Returns a box that draws a line with round ends.
inline Box stroke(Vec2 from, Vec2 to, double radius, const Paint& paint) {
    return {
        mix(from, to, 0.5), {length(to - from) / 2 + radius, radius}, radius, paint, normalized(to - from)};
}

inline Box rectangle(Vec2 top_left, Vec2 bottom_right, double radius, const Paint& paint) {
    return {mix(top_left, bottom_right, 0.5), (bottom_right - top_left) * 0.5, radius, paint};
}

} // namespace seedreel
