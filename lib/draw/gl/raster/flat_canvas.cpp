#include "draw/gl/raster/flat_canvas.hpp"

#include "core/system/stopwatch.hpp"

#include <utility>

namespace seedreel::gl {

FlatCanvas::FlatCanvas(Device& device, const DrawList& list)
    : rasterizer_(device.rasterizer), list_(list), large_tiles_(device.has_raster_threads) {}

void FlatCanvas::draw(const Resolve& resolve) {
    const Rect frame = Rect::of(list_.style.size);
    // A frame that needs several regions caches nothing, and is drawn in full each time.
    if (const std::vector<Rect> regions = divided(frame, {max_region_side, max_region_side});
        regions.size() > 1) {
        for (const Rect region : regions) {
            polygons_.start(region, list_);
            std::array cursors{ShapeCursor(list_.static_shapes), ShapeCursor(list_.dynamic_shapes)};
            draw_whole_region(cursors, resolve);
        }
        return;
    }
    ChangeMap outdated(list_.style.size);
    outdated.mark(dynamic_areas_, 1);
    {
        const Stopwatch stopwatch(Phase::draw);
        outdated.mark(update_static(), 1);
    }
    dynamic_areas_ = draw_dynamic_shapes(resolve);

    const Stopwatch stopwatch(Phase::read);
    outdated.mark(dynamic_areas_, 0);
    for (const Rect area : outdated.since(0)) {
        resolve(static_canvas(), frame, area);
    }
}

std::vector<Rect> FlatCanvas::update_static() {
    const Rect frame = Rect::of(list_.style.size);
    std::vector<Rect> changed;
    if (std::exchange(generation_, list_.generation) != list_.generation) {
        static_count_ = 0;
        changed = {frame};
    }
    ShapeCursor added(std::span(list_.static_shapes).subspan(static_count_));
    if (added.has_more() && static_count_ == 0) {
        if (!static_canvas_) {
            static_canvas_.emplace(Canvas::Format{frame.size()});
        }
        static_canvas_->clear(list_.background());
    }
    while (added.has_more()) {
        polygons_.start(frame, list_);
        changed.push_back(polygons_.tessellate(added));
        rasterizer_.draw(polygons_, *static_canvas_, frame);
    }
    static_count_ = list_.static_shapes.size();
    return changed;
}

void FlatCanvas::tessellate(ShapeCursor& shapes) {
    polygons_.start(Rect::of(list_.style.size), list_);
    if (crowd_ == list_.generation) {
        if (polygons_.tessellate_crowd(list_.dynamic_shapes)) {
            shapes = ShapeCursor({});
            return;
        }
        not_a_crowd_ = std::exchange(crowd_, 0);
        polygons_.start(Rect::of(list_.style.size), list_);
    }
    polygons_.tessellate(shapes);
    if (shapes.has_more() && not_a_crowd_ != list_.generation && list_.style.takes_shortcuts) {
        crowd_ = list_.generation;
        tessellate(shapes = ShapeCursor(list_.dynamic_shapes));
    }
}

DirtyRegion FlatCanvas::draw_dynamic_shapes(const Resolve& resolve) {
    const Rect whole = Rect::of(list_.style.size);
    ShapeCursor shapes(list_.dynamic_shapes);
    DirtyRegion covered;
    {
        const Stopwatch stopwatch(Phase::draw);
        tessellate(shapes);
        covered = polygons_.covered_blocks(list_.style.size);
    }
    if (shapes.has_more()) {
        // Drawing in tiles needs all the polygons at once, and they do not fit. The scratch canvas now grows
        // to the whole frame, so later frames use it as one tile.
        draw_whole_region({&shapes, 1}, resolve);
        large_tiles_ = true;
        return {whole};
    }
    DirtyRegion written;
    for (const Rect tile : divided(whole, large_tiles_ ? list_.style.size : small_tile)) {
        const std::vector<Rect> parts = parts_in(tile, covered);
        if (parts.empty()) {
            continue;
        }
        const Canvas& canvas = scratch(tile.size());
        {
            const Stopwatch stopwatch(Phase::draw);
            for (const Rect part : parts) {
                copy_static(part, canvas, tile);
            }
            rasterizer_.draw(polygons_, canvas, tile);
        }
        const Stopwatch stopwatch(Phase::read);
        for (const Rect part : parts) {
            resolve(&canvas, tile, part);
            written.push_back(part);
        }
    }
    return written;
}

void FlatCanvas::draw_whole_region(std::span<ShapeCursor> cursors, const Resolve& resolve) {
    const Rect region = polygons_.region();
    const Canvas& canvas = scratch(region.size());
    {
        const Stopwatch stopwatch(Phase::draw);
        copy_static(region, canvas, region);
        rasterizer_.draw(polygons_, canvas, region);
        for (ShapeCursor& shapes : cursors) {
            while (shapes.has_more()) {
                polygons_.start(region, list_);
                polygons_.tessellate(shapes);
                rasterizer_.draw(polygons_, canvas, region);
            }
        }
    }
    const Stopwatch stopwatch(Phase::read);
    resolve(&canvas, region, region);
}

void FlatCanvas::copy_static(Rect area, const Canvas& canvas, Rect tile) const {
    if (static_canvas() != nullptr) {
        canvas.copy(area.moved(-tile.left, -tile.top), *static_canvas(), area.left, area.top);
    } else if (area == tile) {
        canvas.clear(list_.background());
    } else {
        canvas.clear(area.moved(-tile.left, -tile.top), list_.background());
    }
}

const Canvas& FlatCanvas::scratch(Size size) {
    const Size current = scratch_ ? scratch_->format().size : Size{};
    if (current.width < size.width || current.height < size.height) {
        scratch_.emplace(
            Canvas::Format{{std::max(current.width, size.width), std::max(current.height, size.height)}});
    }
    return *scratch_;
}

} // namespace seedreel::gl
