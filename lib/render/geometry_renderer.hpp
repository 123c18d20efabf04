#pragma once

#include "core/image/plate.hpp"
#include "draw/gl/raster/flat_canvas.hpp"
#include "draw/gl/raster/solid_canvas.hpp"
#include "draw/light/studio_lighting.hpp"

namespace seedreel {

/// A surface normal as SampleContent::normal stores it: the components that point right and up, as seen along
/// the ray from the camera to the surface.
struct ViewNormal {
    std::uint16_t right = 0;
    std::uint16_t up = 0;
};

/// Renders one world's geometry to pixels, and redraws only what changed. Mesa draws the shapes, and solids
/// are lit one block at a time, while the samples are still in the cache. Several renderers can
/// share a device.
///
/// `Pixel` is the result's type for the style's pass: Premultiplied for colours, ViewNormal for normals, and
/// Id for ids and for depth, which needs no shading. Studio-lit colours may be LinearRgba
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
    void draw_flat_shapes();
    void draw_solids(bool is_all_new);
    /// Calls `paint`, which must write `area` of the image and the depths, and marks the blocks that it
    /// changes.
    template <class Paint> void repaint(Rect area, const Paint& paint);
    /// Writes a block of `image_` from its samples. `samples` is null if the block shows no solid.
    void resolve_solids(Rect block, BlockSamples* samples, bool has_changed);
    /// Writes a block of `inverse_depth_` from its samples.
    void resolve_depths(Rect block, const BlockSamples& samples);
    void fill_background(Rect area);

    gl::Device& device_;
    DrawList list_;
    /// One of the two canvases is made in the first frame: `solids_` if the world has a space.
    std::optional<gl::FlatCanvas> flat_shapes_;
    std::unique_ptr<gl::SolidCanvas> solids_;
    std::optional<StudioLighting> lighting_;
    ImageOf<Pixel> image_;
    ImageOf<InverseDepth> inverse_depth_{list_.style.keeps_depth ? list_.style.size : Size()};
    /// The camera and the draw list's generation in the last frame. If either changes, all the lighting is
    /// done again.
    std::optional<Camera> camera_;
    std::optional<std::uint64_t> generation_;
    /// Whether this frame compares each block that it draws with the last frame's.
    bool compares_blocks_ = false;
    /// The blocks that this frame has changed.
    ChangeMap changes_;
    SavedBlocks<Pixel> saved_pixels_;
    SavedBlocks<InverseDepth> saved_depths_;
};

extern template class GeometryRenderer<Premultiplied>;
extern template class GeometryRenderer<LinearRgba>;
extern template class GeometryRenderer<Id>;
extern template class GeometryRenderer<ViewNormal>;

} // namespace seedreel
