#pragma once

#include "core/image/image.hpp"
#include "draw/geometry/geometry.hpp"
#include "kinds/platform/level.hpp"
#include "kinds/platform/options.hpp"
#include "kinds/platform/theme.hpp"

namespace seedreel::platform {

/// The transform for the keys `zoom` and `pan`. An image is laid out in pixels as if it had neither, and this
/// maps the layout into the frame.
class Framing {
public:
    /// `scale` is the size in pixels of one unit of `pan`.
    Framing(const Options& options, Vec2 size, double scale);

    [[nodiscard]] double zoom() const { return zoom_; }
    [[nodiscard]] Vec2 framed(Vec2 point) const { return point * zoom_ + shift_; }
    [[nodiscard]] double framed_y(double y) const { return framed({0, y}).y; }
    /// Returns the point of the layout that is shown at a point of the frame.
    [[nodiscard]] Vec2 unframed(Vec2 point) const { return (point - shift_) * (1 / zoom_); }
    [[nodiscard]] Paint framed(Paint paint) const;
    [[nodiscard]] Box framed(Box box) const;

    /// `top_left` and `bottom_right` return the corners of the visible area, in the layout's coordinates
    /// before the zoom and pan.
    [[nodiscard]] Vec2 top_left() const { return unframed({}); }
    [[nodiscard]] Vec2 bottom_right() const { return unframed(size_); }

private:
    Vec2 size_;
    double zoom_;
    Vec2 shift_;
};

/// Where a level lies in the frame.
struct Viewport {
    Size size;
    /// The side of a tile, in pixels.
    double tile = 1;
    /// The level's x at the frame's left edge.
    double left = 0;
    /// The frame's y at the level's bottom edge.
    double bottom = 0;
    /// Where the frame's bottom left corner would be without the zoom and pan.
    Vec2 corner{0, static_cast<double>(size.height)};

    [[nodiscard]] Viewport framed(const Framing& framing) const {
        return {size, tile * framing.zoom(), left + framing.top_left().x / tile, framing.framed_y(bottom),
                framing.framed(corner)};
    }
    [[nodiscard]] Vec2 pixel(Vec2 point) const { return {(point.x - left) * tile, bottom - point.y * tile}; }
};

/// Adds shapes in local coordinates: from an origin in the frame, in units of `unit` pixels, with y up.
class Pen {
public:
    Pen(Shapes& shapes, Vec2 origin, double unit) : shapes_(shapes), origin_(origin), unit_(unit) {}

    void disc(Vec2 centre, double radius, Color color) const {
        shapes_.emplace_back(seedreel::disc(pixel(centre), radius * unit_, color));
    }
    /// Adds a disc that is cut off below the pen's origin.
    void dome(Vec2 centre, double radius, Color color) const {
        disc(centre, radius, color);
        std::get<Box>(shapes_.back()).floor = origin_.y;
    }
    void stroke(Vec2 from, Vec2 to, double radius, Color color) const {
        shapes_.emplace_back(seedreel::stroke(pixel(from), pixel(to), radius * unit_, color));
    }
    void box(Vec2 centre, Vec2 half, double radius, Color color) const {
        shapes_.emplace_back(Box{pixel(centre), half * unit_, radius * unit_, color});
    }
    void peak(Vec2 base, double height, double half_width, Color color) const {
        shapes_.emplace_back(Peak{pixel(base + Vec2{0, height}), height * unit_, half_width * unit_,
                                  0.12 * half_width * unit_, color});
    }

private:
    [[nodiscard]] Vec2 pixel(Vec2 point) const { return origin_ + Vec2{point.x, -point.y} * unit_; }

    Shapes& shapes_;
    Vec2 origin_;
    double unit_;
};

} // namespace seedreel::platform
