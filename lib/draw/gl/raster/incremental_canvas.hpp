#pragma once

#include "core/image/plate.hpp"
#include "draw/gl/device.hpp"
#include "draw/gl/raster/rasterizer.hpp"

#include <optional>

namespace seedreel::gl {

/// A frame-sized cache of a draw list's static shapes. Each update draws only the new shapes. Where a shape
/// has expired, the update clears its area and redraws the other shapes that overlap that area.
class StaticCanvas {
public:
    /// Makes an empty cache. `polygons` is scratch space, which `update` overwrites.
    StaticCanvas(Rasterizer& rasterizer, Polygons& polygons, const Canvas::Format& format)
        : rasterizer_(rasterizer), polygons_(polygons), format_(format) {}

    /// Brings the canvas up to date with `list`, and returns the areas that changed. It must be called after
    /// every update of the list.
    std::vector<Rect> update(const DrawList& list);
    /// Returns the canvas, or null if there are no static shapes and so only the background shows.
    [[nodiscard]] const Canvas* canvas() const { return bounds_.empty() ? nullptr : &*canvas_; }

private:
    /// Drops the bounds of the shapes in `list.retired`, and returns disjoint areas that cover where they
    /// were.
    std::vector<Rect> forget_retired(const DrawList& list);
    void repair(const DrawList& list, std::span<const Rect> holes);
    /// Tessellates the shapes at these indices, notes their bounds, and draws them inside each of `clips`.
    void draw(const DrawList& list, std::span<const std::size_t> indices, std::span<const Rect> clips);

    Rasterizer& rasterizer_;
    Polygons& polygons_;
    Canvas::Format format_;
    std::optional<Canvas> canvas_;
    std::uint64_t generation_ = 0;
    /// The pixels that each static shape may cover. There is one entry for each shape that has been drawn.
    std::vector<Rect> bounds_;
};

/// Draws the frames of one draw list, and redraws only what changed.
///
/// The static shapes are cached on a StaticCanvas. The dynamic shapes are drawn one tile at a time on a
/// scratch canvas, over a copy of what lies under them. The rest of the image is read directly from the
/// static canvas.
class IncrementalCanvas {
public:
    /// A callback that reads the finished samples of `area` from a canvas that holds `tile` of the frame.
    /// `canvas` is null if the area has only the background. `area` consists of whole blocks of a ChangeMap.
    using Resolve = std::function<void(const Canvas* canvas, Rect tile, Rect area)>;

    /// Prepares to draw `list`, which must have had its first update and must outlive this object.
    IncrementalCanvas(Device& device, const DrawList& list);

    /// Draws the list's current frame, and must be called after every update of the list. It calls `resolve`
    /// for the areas that may have changed and for those in `wanted`.
    void draw(std::span<const Rect> wanted, const Resolve& resolve);

private:
    /// Fills `polygons_` with as many of the dynamic shapes as fit, and leaves the rest in the cursor.
    void tessellate(ShapeCursor& shapes);
    /// Draws the dynamic shapes over the static ones, and returns the areas that it passed to `resolve`.
    DirtyRegion draw_dynamic_shapes(const Resolve& resolve);
    /// Draws the current contents of `polygons_` and then all the cursors' shapes, on one canvas that is as
    /// large as the polygons' region. It then resolves that region.
    void draw_whole_region(std::span<ShapeCursor> cursors, const Resolve& resolve);
    /// Copies the static shapes and the background within `area` to a canvas that holds `tile` of the frame.
    void copy_static(Rect area, const Canvas& canvas, Rect tile) const;
    /// Returns the scratch canvas, after enlarging it to at least `size` if necessary.
    const Canvas& scratch(Size size);

    Rasterizer& rasterizer_;
    const DrawList& list_;
    /// The canvas format for the whole frame. Its size may be too large for a real canvas.
    Canvas::Format format_;
    /// Whether the whole frame is drawn as one tile. Tiles are otherwise small enough to stay in the
    /// processor's cache, but raster threads need a larger area to share.
    bool large_tiles_;
    /// The generation of the list whose dynamic shapes overflowed `polygons_`, and so are tessellated with
    /// `tessellate_crowd`. It is 0 if there is none.
    std::uint64_t crowd_ = 0;
    /// The generation of the list for which `tessellate_crowd` failed, and so is not tried again.
    std::uint64_t not_a_crowd_ = 0;
    Polygons polygons_;

    StaticCanvas static_canvas_{rasterizer_, polygons_, format_};
    std::optional<Canvas> scratch_;
    /// The areas in which the latest frame has dynamic shapes.
    DirtyRegion dynamic_areas_;
};

} // namespace seedreel::gl
