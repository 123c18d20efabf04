#include "draw/geometry/tile_offset.hpp"

namespace seedreel {
namespace {

/// A visitor that moves flat shapes by whole pixels.
struct ShapeMover {
    int x;
    int y;

    void operator()(Vec2& point) const { point = point + to_vector({x, y}); }
    void operator()(Paint& paint) const {
        paint.from += y;
        paint.to += y;
    }
    void operator()(FilledRect& rect) const {
        rect.area = rect.area.moved(x, y);
        (*this)(rect.paint);
    }
    void operator()(Box& box) const {
        (*this)(box.centre);
        (*this)(box.paint);
        box.floor += box.floor != Box::no_floor ? y : 0;
    }
    void operator()(Peak& peak) const {
        (*this)(peak.apex);
        (*this)(peak.paint);
    }
    void operator()(Slope& slope) const {
        slope.area = slope.area.moved(x, y);
        std::ranges::for_each(slope.heights, [this](double& height) { height += y; });
        (*this)(slope.paint);
    }
    void operator()(Ribbon& ribbon) const {
        std::ranges::for_each(ribbon.sections, [this](CrossSection& section) { (*this)(section.centre); });
    }
    void operator()(ShapeGroup& group) const { group.make = moving(std::move(group.make)); }
    /// Solids move with the camera.
    void operator()(Band& /*band*/) const {}
    void operator()(Ball& /*ball*/) const {}

    void move(std::span<Shape> shapes) const {
        for (Shape& shape : shapes) {
            std::visit(*this, shape);
        }
    }

    /// Returns a function that appends the same shapes as `make`, but moved.
    [[nodiscard]] std::function<void(Shapes&)> moving(std::function<void(Shapes&)> make) const {
        return [mover = *this, make = std::move(make)](Shapes& shapes) {
            const std::size_t first = shapes.size();
            make(shapes);
            mover.move(std::span(shapes).subspan(first));
        };
    }
};

} // namespace

Geometry moved_to_tile(Geometry geometry, int left, int top) {
    const ShapeMover mover{-left, -top};
    if (geometry.space) {
        geometry.space->camera.tile_origin = to_vector({left, top});
        mover(geometry.space->camera.centre);
    }
    if (geometry.sky) {
        geometry.sky = mover.moving(std::move(geometry.sky));
    }
    if (geometry.static_objects.add) {
        geometry.static_objects.add = [mover, add = geometry.static_objects.add](std::int64_t from,
                                                                                 Objects& objects) {
            const std::size_t first = objects.shapes.size();
            add(from, objects);
            mover.move(std::span(objects.shapes).subspan(first));
        };
    }
    mover.move(geometry.dynamic_objects.shapes);
    return geometry;
}

} // namespace seedreel
