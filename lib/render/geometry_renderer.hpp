#pragma once

#include "core/image/plate.hpp"
#include "draw/gl/raster/incremental_canvas.hpp"
#include "draw/light/studio_lighting.hpp"

namespace seedreel {

/// A normal as surface.glsl stores it: its parts to the right and up, as seen along the ray to it.
struct ViewNormal {
    std::uint16_t right = 0;
    std::uint16_t up = 0;
};

/// Turns one world's geometry into pictures, redoing only what changed. Mesa draws the shapes, and a studio's
/// light follows a tile at a time, while the samples are still in the cache. Several can share a device.
///
/// `Pixel` is what Mesa draws for the style's pass: Premultiplied for colours, ViewNormal for normals, and
/// Id for ids and for depth, which needs only the cheapest shader. A studio's colours may be Light instead.
template <class Pixel> class GeometryRenderer {
public:
    GeometryRenderer(gl::Device& device, const DrawStyle& style)
        : device_(device), list_(style), image_(style.size) {}
    GeometryRenderer(const GeometryRenderer&) = delete;
    GeometryRenderer& operator=(const GeometryRenderer&) = delete;

    /// `has_new_look` says that objects at rest, or the sky, may look different than in the last frame.
    Plate<Pixel> draw(Geometry geometry, Color background, bool has_new_look);

    /// The solids' nearness in the last frame, if the style keeps depth. It has that frame's damage.
    [[nodiscard]] ImageSpan<const InverseDepth> inverse_depth() const { return inverse_depth_; }
    [[nodiscard]] const DrawList& list() const { return list_; }

private:
    void resolve(const gl::Canvas& canvas, Rect tile, Rect area);
    void resolve_background(Rect area);
    /// These two work on what has been read into `strips_`.
    void light(Rect strip);
    void keep_depths(Rect strip, const gl::Sampling& sampling);
    void light_block(Rect block, SurfaceSamples* samples);

    gl::Device& device_;
    DrawList list_;
    std::optional<gl::IncrementalCanvas> canvas_;
    std::optional<StudioLighting> lighting_;
    /// For each of the canvas's textures, a strip of it.
    std::array<std::vector<std::uint32_t>, 4> strips_;
    ImageOf<Pixel> image_;
    ImageOf<InverseDepth> inverse_depth_{list_.style.keeps_depth ? list_.style.size : Size()};
};

extern template class GeometryRenderer<Premultiplied>;
extern template class GeometryRenderer<LinearRgba>;
extern template class GeometryRenderer<Id>;
extern template class GeometryRenderer<ViewNormal>;

} // namespace seedreel
