#pragma once

#include "core/image/plate.hpp"
#include "draw/gl/raster/incremental_canvas.hpp"
#include "draw/light/studio_lighting.hpp"

namespace seedreel {

/// A surface normal as surface.glsl stores it: the components that point right and up, as seen along the ray
/// from the camera to the surface.
struct ViewNormal {
    std::uint16_t right = 0;
    std::uint16_t up = 0;
};

/// Renders one world's geometry to pixels, and redraws only what changed. Mesa draws the shapes, and studio
/// lighting is applied one tile at a time, while the samples are still in the cache. Several renderers can
/// share a device.
///
/// `Pixel` is the result's type for the style's pass: Premultiplied for colours, ViewNormal for normals, and
/// Id for ids and for depth, which needs only the cheapest shader. Studio-lit colours may be LinearRgba
/// instead.
template <class Pixel> class GeometryRenderer {
public:
    GeometryRenderer(gl::Device& device, const DrawStyle& style)
        : device_(device), list_(style), image_(style.size) {}
    GeometryRenderer(const GeometryRenderer&) = delete;
    GeometryRenderer& operator=(const GeometryRenderer&) = delete;

    /// Draws one frame's geometry over `background`. Set `has_new_look` if static objects or the sky may look
    /// different than in the last frame, so that they are redrawn.
    Plate<Pixel> draw(Geometry geometry, Color background, bool has_new_look);

    /// Returns the inverse depth of the solids in the last frame, if the style keeps depth. Its dirty region
    /// is the one that `draw` returned.
    [[nodiscard]] ImageSpan<const InverseDepth> inverse_depth() const { return inverse_depth_; }
    [[nodiscard]] const DrawList& list() const { return list_; }

private:
    void resolve(const gl::Canvas& canvas, Rect tile, Rect area);
    void resolve_background(Rect area);
    /// Applies studio lighting to the samples that have been read into `strips_`, and writes `image_`.
    void light(Rect strip);
    /// Converts the depth samples that have been read into `strips_`, and writes `inverse_depth_`.
    void keep_depths(Rect strip, const gl::Sampling& sampling);
    void light_block(Rect block, SurfaceSamples* samples);

    gl::Device& device_;
    DrawList list_;
    std::optional<gl::IncrementalCanvas> canvas_;
    std::optional<StudioLighting> lighting_;
    /// One strip of samples that was read back from each of the canvas's four textures.
    std::array<std::vector<std::uint32_t>, 4> strips_;
    ImageOf<Pixel> image_;
    ImageOf<InverseDepth> inverse_depth_{list_.style.keeps_depth ? list_.style.size : Size()};
    /// The camera and the draw list's generation in the last frame. If either changes, every block that is
    /// drawn counts as dirty, without being compared.
    std::optional<Camera> camera_;
    std::optional<std::uint64_t> generation_;
    SavedBlocks<Pixel> saved_pixels_;
    SavedBlocks<InverseDepth> saved_depths_;
};

extern template class GeometryRenderer<Premultiplied>;
extern template class GeometryRenderer<LinearRgba>;
extern template class GeometryRenderer<Id>;
extern template class GeometryRenderer<ViewNormal>;

} // namespace seedreel
