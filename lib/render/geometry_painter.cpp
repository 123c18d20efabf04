#include "render/geometry_painter.hpp"

#include "draw/gl/device.hpp"
#include "render/geometry_renderer.hpp"
#include "render/stages/background.hpp"

namespace seedreel {

GeometryPainter::GeometryPainter(const Mesa& mesa) : device_(std::make_unique<gl::Device>(mesa)) {}

GeometryPainter::~GeometryPainter() = default;

Image GeometryPainter::draw(Geometry geometry, Size size, Color background, bool antialias) {
    GeometryRenderer<Premultiplied> renderer(*device_, {.size = size, .antialias = antialias});
    Underlay straightener;
    return Image(straightener(renderer.draw(std::move(geometry), background, true), std::nullopt,
                              background != transparent)
                     .image);
}

} // namespace seedreel
