#pragma once

#include "core/change_map.hpp"
#include "gl/painter.hpp"
#include "gl/print.hpp"

#include <optional>

namespace seedreel::gl {

/// Draws lists of one size and sampling, redoing only what changed.
///
/// The settled shapes have a canvas as large as the frame. The live shapes are drawn a tile at a time on
/// another, over copies of what lies under them. The rest of the picture is read straight from the first.
class Compositor {
public:
    /// A tile is small enough to stay in the processor's cache, unless `large_tiles` asks for ones that
    /// give raster threads enough to share.
    Compositor(Painter& painter, const DrawList& list, bool large_tiles);

    [[nodiscard]] bool suits(const DrawList& list) const;
    [[nodiscard]] bool is_one_sheet() const {
        return std::max(format_.size.width, format_.size.height) <= max_sheet_side;
    }

    /// Brings `print`, which shows the frame `shown` or else 0, up to this one. Its alpha is premultiplied.
    void draw(const DrawList& list, Serial serial, const Print& print, Serial shown);

    [[nodiscard]] const ChangeMap& changes() const { return changes_; }

private:
    void settle(const DrawList& list);
    void paint_sheet(const DrawList& list, std::span<const Shape> shapes, const Canvas& canvas, Rect sheet);
    void draw_sheet(const DrawList& list, std::initializer_list<std::span<const Shape>> more,
                    const Print& print);
    void draw_tiles(const DrawList& list, const Print& print);
    void underlay(const DrawList& list, Rect area, const Canvas& canvas, Rect tile) const;
    const Canvas& scratch(Size size);

    Painter& painter_;
    /// Of the whole frame, which may be too large for a canvas.
    Canvas::Format format_;
    bool large_tiles_;
    Polygons polygons_;
    Serial serial_ = 0;
    std::optional<Canvas> settled_;
    std::uint64_t generation_ = 0;
    std::size_t settled_count_ = 0;
    std::optional<Canvas> scratch_;
    /// What was read from the scratch canvas for the latest frame.
    std::vector<Rect> live_;
    ChangeMap changes_;
};

} // namespace seedreel::gl
