#pragma once

#include "core/image/plate.hpp"
#include "draw/gl/device.hpp"
#include "draw/gl/raster/rasterizer.hpp"

#include <optional>

namespace seedreel::gl {

/// Draws the frames of a draw list that has flat shapes, and redraws only what changed.
///
/// The static shapes are cached on a frame-sized canvas. The dynamic shapes are drawn one tile at a time on a
/// scratch canvas, over a copy of what lies under them. The rest of the image is read directly from the
/// static canvas.
class FlatCanvas {
public:
    /// A callback that reads the finished samples of `area` from a canvas that holds `tile` of the frame.
    /// `canvas` is null if the area has only the background. `area` consists of whole blocks of a ChangeMap.
    using Resolve = std::function<void(const Canvas* canvas, Rect tile, Rect area)>;

    /// Prepares to draw `list`, which must have had its first update and must outlive this object.
    FlatCanvas(Device& device, const DrawList& list);

    /// Draws the list's current frame, and must be called after every update of the list. It calls `resolve`
    /// for the areas that may have changed.
    void draw(const Resolve& resolve);

private:
    /// Draws the static shapes that are new, and returns the areas that changed.
    std::vector<Rect> update_static();
    /// Returns the static canvas, or null if there are no static shapes and so only the background shows.
    [[nodiscard]] const Canvas* static_canvas() const {
        return static_count_ > 0 ? &*static_canvas_ : nullptr;
    }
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
    /// Whether the whole frame is drawn as one tile. Tiles are otherwise small enough to stay in the
    /// processor's cache, but raster threads need a larger area to share.
    bool large_tiles_;
    /// The generation of the list whose dynamic shapes overflowed `polygons_`, and so are tessellated with
    /// `tessellate_crowd`. It is 0 if there is none.
    std::uint64_t crowd_ = 0;
    /// The generation of the list for which `tessellate_crowd` failed, and so is not tried again.
    std::uint64_t not_a_crowd_ = 0;
    Polygons polygons_;

    std::optional<Canvas> static_canvas_;
    /// The generation of the list that the static canvas shows, and the number of its shapes that are drawn.
    std::uint64_t generation_ = 0;
    std::size_t static_count_ = 0;
    std::optional<Canvas> scratch_;
    /// The areas in which the latest frame has dynamic shapes.
    DirtyRegion dynamic_areas_;
};

} // namespace seedreel::gl
