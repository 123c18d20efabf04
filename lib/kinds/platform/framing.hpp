#pragma once

#include "draw/geometry.hpp"
#include "image/raster.hpp"
#include "kinds/platform/options.hpp"

namespace seedreel::platform {

/// The `zoom` and `pan`. A picture is laid out as if it had neither, in pixels, and this takes it into the
/// frame.
class Framing {
public:
    /// `scale` is the size in pixels of the unit that the pan is in.
    Framing(const Options& options, Vec2 size, double scale);

    [[nodiscard]] double zoom() const { return zoom_; }
    [[nodiscard]] Vec2 framed(Vec2 point) const { return point * zoom_ + shift_; }
    [[nodiscard]] double framed_y(double y) const { return framed({0, y}).y; }
    /// The point of the layout that a point of the frame shows.
    [[nodiscard]] Vec2 unframed(Vec2 point) const { return (point - shift_) * (1 / zoom_); }
    [[nodiscard]] Paint framed(Paint paint) const;
    [[nodiscard]] Box framed(Box box) const;

    /// The corners of what the frame shows of the layout.
    [[nodiscard]] Vec2 top_left() const { return unframed({}); }
    [[nodiscard]] Vec2 bottom_right() const { return unframed(size_); }

private:
    Vec2 size_;
    double zoom_;
    Vec2 shift_;
};

} // namespace seedreel::platform
