#pragma once

#include "gl/raster/resolver.hpp"
#include "gl/raster/settled_canvas.hpp"
#include "image/change_map.hpp"

#include <optional>

namespace seedreel::gl {

/// Draws the settled and live shapes of lists of one size and sampling, redoing only what changed.
///
/// The settled shapes have a canvas of their own. The live shapes are drawn a tile at a time on a
/// scratch canvas, over copies of what lies under them. The rest of the picture is read straight from the
/// first.
class IncrementalCanvas {
public:
    /// A tile is small enough to stay in the processor's cache, unless `large_tiles` asks for ones that
    /// give raster threads enough to share.
    IncrementalCanvas(Rasterizer& rasterizer, const DrawList& list, bool large_tiles);

    [[nodiscard]] bool suits(const DrawList& list) const;
    /// A frame of several regions keeps nothing, and is drawn from the background up each time.
    [[nodiscard]] bool is_one_region() const {
        return std::max(format_.size.width, format_.size.height) <= max_region_side;
    }

    /// Makes `image` show the list, as frame `serial`, with premultiplied alpha. `held` is the serial of the
    /// frame that the image shows now, or 0.
    void draw(const DrawList& list, Serial serial, MutableImageView image, Serial held);
    /// Has the next `draw` write an area again.
    void mark(Rect area, Serial serial) { changes_.mark(area, serial); }

    [[nodiscard]] const ChangeMap& changes() const { return changes_; }
    [[nodiscard]] const Raster<float>& nearness() const { return resolver_.nearness(); }

private:
    /// Fills the polygons with as many of the live shapes as fit.
    void tessellate(const DrawList& list, ShapeCursor& shapes);
    /// Returns the areas of the image that it wrote.
    std::vector<Rect> draw_live_shapes(const DrawList& list, MutableImageView image);
    /// Draws the polygons in hand and then all the cursors' shapes, on one canvas as large as their region.
    void draw_whole_region(const DrawList& list, std::span<ShapeCursor> cursors, MutableImageView image);
    /// Puts what lies under the live shapes in `area` on a canvas that holds `tile`.
    void copy_settled(const DrawList& list, Rect area, const Canvas& canvas, Rect tile) const;
    /// The scratch canvas, grown to at least this size.
    const Canvas& scratch(Size size);

    Rasterizer& rasterizer_;
    /// Of the whole frame, which may be too large for a canvas.
    Canvas::Format format_;
    bool large_tiles_;
    /// Generations of lists whose shapes overflowed the polygons: one that fits as a crowd, and one that does
    /// not.
    std::uint64_t crowd_ = 0;
    std::uint64_t not_a_crowd_ = 0;
    Polygons polygons_;
    Resolver resolver_;
    Serial serial_ = 0;
    ChangeMap changes_;

    SettledCanvas settled_{rasterizer_, polygons_, format_};
    std::optional<Canvas> scratch_;
    /// Where the latest frame has live shapes.
    std::vector<Rect> live_areas_;
};

} // namespace seedreel::gl
