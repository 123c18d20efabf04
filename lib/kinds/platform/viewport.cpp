#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

Framing::Framing(const Options& options, Vec2 size, double scale)
    : size_(size), zoom_(options.zoom),
      shift_(size * ((1 - zoom_) / 2) - Vec2{options.pan.x, -options.pan.y} * (scale * zoom_)) {}

Paint Framing::framed(Paint paint) const {
    paint.from = framed_y(paint.from);
    paint.to = framed_y(paint.to);
    return paint;
}

Box Framing::framed(Box box) const {
    const bool has_floor = box.floor != Box::no_floor;
    return {framed(box.centre),
            box.half * zoom_,
            box.radius * zoom_,
            framed(box.paint),
            box.axis,
            has_floor ? framed_y(box.floor) : box.floor,
            box.softness * (box.softness.y > 1 ? std::max(zoom_, 1 / box.softness.y) : 1)};
}

} // namespace seedreel::platform
