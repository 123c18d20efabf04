#pragma once

#include "core/image/plate.hpp"
#include "draw/gl/device.hpp"
#include "draw/gl/raster/rasterizer.hpp"

#include <optional>

namespace seedreel::gl {

/// Keeps a picture of a list's settled shapes, as large as the frame. It draws those that are new, and where
/// one has been retired, it draws again the others that reach there.
class StaticCanvas {
public:
    /// `polygons` is for its own use during `update`.
    StaticCanvas(Rasterizer& rasterizer, Polygons& polygons, const Canvas::Format& format)
        : rasterizer_(rasterizer), polygons_(polygons), format_(format) {}

    /// It must see every frame of a list. Returns the areas that changed.
    std::vector<Rect> update(const DrawList& list);
    /// Null while there is only the background.
    [[nodiscard]] const Canvas* canvas() const { return bounds_.empty() ? nullptr : &*canvas_; }

private:
    /// Forgets the retired shapes, and returns where they were.
    std::vector<Rect> forget_retired(const DrawList& list);
    void repair(const DrawList& list, std::span<const Rect> holes);
    /// Tessellates the shapes at these indices, notes their bounds, and draws them inside each of `clips`.
    void draw(const DrawList& list, std::span<const std::size_t> indices, std::span<const Rect> clips);

    Rasterizer& rasterizer_;
    Polygons& polygons_;
    Canvas::Format format_;
    std::optional<Canvas> canvas_;
    std::uint64_t generation_ = 0;
    /// For each of the list's settled shapes that has been drawn, the pixels that it may cover.
    std::vector<Rect> bounds_;
};

/// Draws the frames of one draw list, redoing only what changed.
///
/// The settled shapes have a canvas of their own. The live shapes are drawn a tile at a time on a
/// scratch canvas, over copies of what lies under them. The rest of the picture is read straight from the
/// first.
class IncrementalCanvas {
public:
    /// Takes the samples of `area` from a canvas that holds `tile`. The canvas is null where there is only
    /// the background. The area is made of whole blocks of a ChangeMap.
    using Resolve = std::function<void(const Canvas* canvas, Rect tile, Rect area)>;

    /// The list must have had its first update, and must outlive this.
    IncrementalCanvas(Device& device, const DrawList& list);

    /// Draws the list's present frame, and must see every one. It resolves what has changed, and also
    /// `wanted`, and returns all of that.
    DirtyRegion draw(std::span<const Rect> wanted, const Resolve& resolve);

private:
    /// Fills the polygons with as many of the live shapes as fit.
    void tessellate(ShapeCursor& shapes);
    /// Returns what it resolved.
    DirtyRegion draw_dynamic_shapes(const Resolve& resolve);
    /// Draws the polygons in hand and then all the cursors' shapes, on one canvas as large as their region.
    void draw_whole_region(std::span<ShapeCursor> cursors, const Resolve& resolve);
    /// Puts what lies under the live shapes in `area` on a canvas that holds `tile`.
    void copy_static(Rect area, const Canvas& canvas, Rect tile) const;
    /// The scratch canvas, grown to at least this size.
    const Canvas& scratch(Size size);

    Rasterizer& rasterizer_;
    const DrawList& list_;
    /// Of the whole frame, which may be too large for a canvas.
    Canvas::Format format_;
    /// A tile is otherwise small enough to stay in the processor's cache. Raster threads need more to share.
    bool large_tiles_;
    /// Generations of the list whose shapes overflowed the polygons: one that fits as a crowd, and one that
    /// does not.
    std::uint64_t crowd_ = 0;
    std::uint64_t not_a_crowd_ = 0;
    Polygons polygons_;

    StaticCanvas static_canvas_{rasterizer_, polygons_, format_};
    std::optional<Canvas> scratch_;
    /// Where the latest frame has live shapes.
    DirtyRegion dynamic_areas_;
};

} // namespace seedreel::gl
