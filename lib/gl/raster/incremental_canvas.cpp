#include "gl/raster/incremental_canvas.hpp"

#include "system/stopwatch.hpp"

#include <utility>

namespace seedreel::gl {
namespace {

Canvas::Format format_for(const DrawList& list) {
    return {list.size,
            list.camera && (list.antialias || (list.studio && list.pass == Pass::color)) ? rotated_grid
                                                                                         : pixel_centres,
            list.camera.has_value()};
}

/// The parts of `areas` in a tile, or the whole tile where that is quicker to copy.
std::vector<Rect> parts_in(Rect tile, std::span<const Rect> areas) {
    // Starting on a row costs about as much as this many more pixels.
    constexpr int row_cost = 64;
    std::vector<Rect> parts;
    std::size_t cost = 0;
    for (const Rect area : areas) {
        if (const Rect part = area.within(tile); !part.empty()) {
            parts.push_back(part);
            cost += Size{part.width() + row_cost, part.height()}.area();
        }
    }
    return cost < tile.size().area() ? parts : std::vector{tile};
}

} // namespace

IncrementalCanvas::IncrementalCanvas(Rasterizer& rasterizer, const DrawList& list, bool large_tiles)
    : rasterizer_(rasterizer), format_(format_for(list)), large_tiles_(large_tiles), changes_(list.size) {}

bool IncrementalCanvas::suits(const DrawList& list) const { return format_for(list) == format_; }

void IncrementalCanvas::draw(const DrawList& list, Serial serial, MutableImageView image, Serial held) {
    serial_ = serial;
    for (const Rect area : resolver_.begin_frame(list)) {
        changes_.mark(area, serial_);
    }
    const Rect whole = Rect::of(list.size);
    if (!is_one_region()) {
        for (const Rect region : divided(whole, {max_region_side, max_region_side})) {
            polygons_.start(region, list, format_.depth);
            std::array cursors{ShapeCursor(list.settled), ShapeCursor(list.live)};
            draw_whole_region(list, cursors, image);
        }
        return;
    }
    for (const Rect area : live_areas_) {
        changes_.mark(area, serial_);
    }
    {
        const Stopwatch stopwatch(Stage::draw);
        for (const Rect area : settled_.update(list)) {
            changes_.mark(area, serial_);
        }
    }
    {
        const Stopwatch stopwatch(Stage::draw);
        polygons_.occlusion().fill(list);
    }
    live_areas_ = draw_live_shapes(list, image);
    polygons_.occlusion().clear();

    const Stopwatch stopwatch(Stage::read);
    ChangeMap outdated = changes_;
    for (const Rect area : live_areas_) {
        changes_.mark(area, serial_);
        outdated.mark(area, 0);
    }
    for (const Rect area : outdated.since(held)) {
        resolver_.resolve(settled_.canvas(), whole, area, image);
    }
}

void IncrementalCanvas::tessellate(const DrawList& list, ShapeCursor& shapes) {
    polygons_.start(Rect::of(list.size), list, format_.depth);
    if (crowd_ == list.generation()) {
        if (polygons_.tessellate_crowd(list.live)) {
            shapes = ShapeCursor({});
            return;
        }
        not_a_crowd_ = std::exchange(crowd_, 0);
        polygons_.start(Rect::of(list.size), list, format_.depth);
    }
    polygons_.tessellate(shapes);
    if (shapes.has_more() && not_a_crowd_ != list.generation() && !list.camera) {
        crowd_ = list.generation();
        tessellate(list, shapes = ShapeCursor(list.live));
    }
}

std::vector<Rect> IncrementalCanvas::draw_live_shapes(const DrawList& list, MutableImageView image) {
    const Rect whole = Rect::of(list.size);
    ShapeCursor shapes(list.live);
    std::vector<Rect> covered;
    {
        const Stopwatch stopwatch(Stage::draw);
        tessellate(list, shapes);
        covered = polygons_.covered_blocks(list.size);
    }
    if (shapes.has_more()) {
        // Tiles need all the polygons at once. The scratch canvas grows to the whole frame, so it stays one
        // tile.
        draw_whole_region(list, {&shapes, 1}, image);
        large_tiles_ = true;
        return {whole};
    }
    std::vector<Rect> written;
    for (const Rect tile : divided(whole, large_tiles_ ? list.size : small_tile)) {
        const std::vector<Rect> parts = parts_in(tile, covered);
        if (parts.empty()) {
            continue;
        }
        const Canvas& canvas = scratch(tile.size());
        {
            const Stopwatch stopwatch(Stage::draw);
            for (const Rect part : parts) {
                copy_settled(list, part, canvas, tile);
            }
            rasterizer_.draw(polygons_, canvas, tile);
        }
        const Stopwatch stopwatch(Stage::read);
        for (const Rect part : parts) {
            resolver_.resolve(&canvas, tile, part, image);
            written.push_back(part);
        }
    }
    return written;
}

void IncrementalCanvas::draw_whole_region(const DrawList& list, std::span<ShapeCursor> cursors,
                                          MutableImageView image) {
    const Rect region = polygons_.region();
    const Canvas& canvas = scratch(region.size());
    {
        const Stopwatch stopwatch(Stage::draw);
        copy_settled(list, region, canvas, region);
        rasterizer_.draw(polygons_, canvas, region);
        for (ShapeCursor& shapes : cursors) {
            while (shapes.has_more()) {
                polygons_.start(region, list, format_.depth);
                polygons_.tessellate(shapes);
                rasterizer_.draw(polygons_, canvas, region);
            }
        }
        changes_.mark(region, serial_);
    }
    const Stopwatch stopwatch(Stage::read);
    resolver_.resolve(&canvas, region, region, image);
}

void IncrementalCanvas::copy_settled(const DrawList& list, Rect area, const Canvas& canvas, Rect tile) const {
    if (settled_.canvas() != nullptr) {
        canvas.copy(area.moved(-tile.left, -tile.top), *settled_.canvas(), area.left, area.top);
    } else if (area == tile) {
        canvas.clear(list.background);
    } else {
        canvas.clear(area.moved(-tile.left, -tile.top), list.background);
    }
}

const Canvas& IncrementalCanvas::scratch(Size size) {
    const Size own = scratch_ ? scratch_->format().size : Size{};
    if (own.width < size.width || own.height < size.height) {
        scratch_.emplace(Canvas::Format{{std::max(own.width, size.width), std::max(own.height, size.height)},
                                        format_.sampling,
                                        format_.depth});
    }
    return *scratch_;
}

} // namespace seedreel::gl
