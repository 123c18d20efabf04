#include "gl/raster/incremental_canvas.hpp"

#include "system/stopwatch.hpp"

#include <utility>

namespace seedreel::gl {
namespace {

Canvas::Format format_for(const DrawList& list) {
    const DrawStyle& style = list.style;
    const bool has_four_samples =
        list.space && (style.antialias || (list.space->studio && style.pass == Pass::color));
    return {style.size, has_four_samples ? rotated_grid : pixel_centres, list.space.has_value()};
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

IncrementalCanvas::IncrementalCanvas(Device& device, const DrawList& list)
    : rasterizer_(device.rasterizer), list_(list), format_(format_for(list)),
      large_tiles_(device.has_raster_threads) {}

Damage IncrementalCanvas::draw(std::span<const Rect> wanted, const Resolve& resolve) {
    const Rect frame = Rect::of(format_.size);
    // A frame of several regions keeps nothing, and is drawn from the background up each time.
    if (const std::vector<Rect> regions = divided(frame, {max_region_side, max_region_side});
        regions.size() > 1) {
        for (const Rect region : regions) {
            polygons_.start(region, list_);
            std::array cursors{ShapeCursor(list_.settled), ShapeCursor(list_.live)};
            draw_whole_region(cursors, resolve);
        }
        return {frame};
    }
    ChangeMap outdated(format_.size);
    outdated.mark(wanted, 1);
    outdated.mark(live_areas_, 1);
    {
        const Stopwatch stopwatch(Phase::draw);
        outdated.mark(settled_.update(list_), 1);
        polygons_.occlusion().fill(list_);
    }
    live_areas_ = draw_live_shapes(resolve);
    polygons_.occlusion().clear();

    const Stopwatch stopwatch(Phase::read);
    outdated.mark(live_areas_, 0);
    const Damage uncovered = outdated.since(0);
    for (const Rect area : uncovered) {
        resolve(settled_.canvas(), frame, area);
    }
    return joined(format_.size, uncovered, live_areas_);
}

void IncrementalCanvas::tessellate(ShapeCursor& shapes) {
    polygons_.start(Rect::of(format_.size), list_);
    if (crowd_ == list_.generation) {
        if (polygons_.tessellate_crowd(list_.live)) {
            shapes = ShapeCursor({});
            return;
        }
        not_a_crowd_ = std::exchange(crowd_, 0);
        polygons_.start(Rect::of(format_.size), list_);
    }
    polygons_.tessellate(shapes);
    if (shapes.has_more() && not_a_crowd_ != list_.generation && !list_.space &&
        list_.style.takes_shortcuts) {
        crowd_ = list_.generation;
        tessellate(shapes = ShapeCursor(list_.live));
    }
}

Damage IncrementalCanvas::draw_live_shapes(const Resolve& resolve) {
    const Rect whole = Rect::of(format_.size);
    ShapeCursor shapes(list_.live);
    Damage covered;
    {
        const Stopwatch stopwatch(Phase::draw);
        tessellate(shapes);
        covered = polygons_.covered_blocks(format_.size);
    }
    if (shapes.has_more()) {
        // Tiles need all the polygons at once. The scratch canvas grows to the whole frame, so it stays one
        // tile.
        draw_whole_region({&shapes, 1}, resolve);
        large_tiles_ = true;
        return {whole};
    }
    Damage written;
    for (const Rect tile : divided(whole, large_tiles_ ? format_.size : small_tile)) {
        const std::vector<Rect> parts = parts_in(tile, covered);
        if (parts.empty()) {
            continue;
        }
        const Canvas& canvas = scratch(tile.size());
        {
            const Stopwatch stopwatch(Phase::draw);
            for (const Rect part : parts) {
                copy_settled(part, canvas, tile);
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

void IncrementalCanvas::draw_whole_region(std::span<ShapeCursor> cursors, const Resolve& resolve) {
    const Rect region = polygons_.region();
    const Canvas& canvas = scratch(region.size());
    {
        const Stopwatch stopwatch(Phase::draw);
        copy_settled(region, canvas, region);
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

void IncrementalCanvas::copy_settled(Rect area, const Canvas& canvas, Rect tile) const {
    if (settled_.canvas() != nullptr) {
        canvas.copy(area.moved(-tile.left, -tile.top), *settled_.canvas(), area.left, area.top);
    } else if (area == tile) {
        canvas.clear(list_.background());
    } else {
        canvas.clear(area.moved(-tile.left, -tile.top), list_.background());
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
