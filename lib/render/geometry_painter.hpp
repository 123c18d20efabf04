#pragma once

#include "draw/geometry/geometry.hpp"
#include "draw/gl/context/mesa.hpp"

namespace seedreel {

namespace gl {
struct Device;
}

/// Draws pictures of geometry in this process, with no lens and no layers. It is for the art that an export
/// holds.
class GeometryPainter {
public:
    explicit GeometryPainter(const Mesa& mesa);
    GeometryPainter(const GeometryPainter&) = delete;
    GeometryPainter& operator=(const GeometryPainter&) = delete;
    ~GeometryPainter();

    /// Draws geometry over `background`, which must be fully opaque or fully transparent.
    Image draw(Geometry geometry, Size size, Color background, bool antialias);

private:
    std::unique_ptr<gl::Device> device_;
};

} // namespace seedreel
