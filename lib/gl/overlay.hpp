#pragma once

#include "gl/raster/rasterizer.hpp"

#include <optional>

namespace seedreel::gl {

/// Draws a list's overlay on its finished pixels, which go back to Mesa a tile at a time.
class OverlayPass {
public:
    explicit OverlayPass(Rasterizer& rasterizer) : rasterizer_(rasterizer) {}

    /// The image's alpha must be premultiplied wherever the overlay lies.
    void draw(const DrawList& list, MutableImageView image);
    /// The areas that `draw` would read and write. They may overlap.
    std::vector<Rect> areas(const DrawList& list);

private:
    /// Calls `use` each time that `polygons_` holds more of the overlay.
    void tessellate(const DrawList& list, const std::function<void()>& use);

    Rasterizer& rasterizer_;
    Polygons polygons_;
    std::optional<Canvas> canvas_;
};

} // namespace seedreel::gl
