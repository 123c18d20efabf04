#include "draw/gl/raster/incremental_canvas.hpp"

#include "core/system/stopwatch.hpp"

#include <numeric>
#include <utility>

namespace seedreel::gl {
namespace {

/// Adds `area` to a list of disjoint areas. Any that it overlaps are merged with it into their bounding
/// rectangle.
void add_disjoint(Rect area, std::vector<Rect>& areas) {
    const auto overlaps = [&area](Rect other) { return !other.within(area).empty(); };
    for (auto other = areas.begin(); (other = std::ranges::find_if(areas, overlaps)) != areas.end();
         areas.erase(other)) {
        area = area.joined(*other);
    }
    areas.push_back(area);
}

} // namespace

std::vector<Rect> StaticCanvas::update(const DrawList& list) {
    const Rect whole = Rect::of(format_.size);
    std::vector<Rect> changed;
    if (list.generation != generation_) {
        generation_ = list.generation;
        bounds_.clear();
        changed = {whole};
    } else if (!list.retired.empty()) {
        changed = forget_retired(list);
        repair(list, changed);
    }

    std::vector<std::size_t> added(list.static_shapes.size() - bounds_.size());
    if (added.empty()) {
        return changed;
    }
    if (!canvas_) {
        canvas_.emplace(format_);
    }
    if (bounds_.empty()) {
        canvas_->clear(list.background());
    }
    std::iota(added.begin(), added.end(), bounds_.size());
    bounds_.resize(list.static_shapes.size());
    draw(list, added, {&whole, 1});
    changed.insert(changed.end(), bounds_.end() - std::ssize(added), bounds_.end());
    return changed;
}

std::vector<Rect> StaticCanvas::forget_retired(const DrawList& list) {
    std::vector<Rect> holes;
    std::vector<Rect> kept;
    auto retired = list.retired.begin();
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
        const Rect area = bounds_[i];
        if (retired == list.retired.end() || *retired != i) {
            kept.push_back(area);
            continue;
        }
        ++retired;
        if (!area.empty()) {
            // The hole is rounded outwards to whole texels.
            const Rect even{area.left / 2 * 2, area.top / 2 * 2, (area.right + 1) / 2 * 2,
                            (area.bottom + 1) / 2 * 2};
            add_disjoint(even.within(Rect::of(format_.size)), holes);
        }
    }
    bounds_ = std::move(kept);
    return holes;
}

void StaticCanvas::repair(const DrawList& list, std::span<const Rect> holes) {
    for (const Rect hole : holes) {
        canvas_->clear(hole, list.background());
    }
    std::vector<std::size_t> reaching;
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
        if (std::ranges::any_of(holes, [&](Rect hole) { return !hole.within(bounds_[i]).empty(); })) {
            reaching.push_back(i);
        }
    }
    draw(list, reaching, holes);
}

void StaticCanvas::draw(const DrawList& list, std::span<const std::size_t> indices,
                        std::span<const Rect> clips) {
    const Rect whole = Rect::of(format_.size);
    const auto flush = [&] {
        for (const Rect clip : clips) {
            rasterizer_.draw(polygons_, *canvas_, whole, clip);
        }
        polygons_.start(whole, list);
    };
    polygons_.start(whole, list);
    for (const std::size_t index : indices) {
        for (ShapeCursor shapes({&list.static_shapes[index], 1}); shapes.has_more();) {
            bounds_[index] = bounds_[index].joined(polygons_.tessellate(shapes));
            if (polygons_.is_full()) {
                flush();
            }
        }
    }
    flush();
}

namespace {

Canvas::Format format_for(const DrawList& list) {
    const DrawStyle& style = list.style;
    const bool has_four_samples =
        list.space && (style.antialias || (list.space->studio && style.pass == Pass::color));
    return {style.size, has_four_samples ? rotated_grid : pixel_centres, list.space.has_value()};
}

/// Returns the parts of `areas` that lie in `tile`, or the whole tile if that is faster to copy.
std::vector<Rect> parts_in(Rect tile, std::span<const Rect> areas) {
    // Starting to copy a row costs about as much as copying this many pixels.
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

void IncrementalCanvas::draw(std::span<const Rect> wanted, const Resolve& resolve) {
    const Rect frame = Rect::of(format_.size);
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
    ChangeMap outdated(format_.size);
    outdated.mark(wanted, 1);
    outdated.mark(dynamic_areas_, 1);
    {
        const Stopwatch stopwatch(Phase::draw);
        outdated.mark(static_canvas_.update(list_), 1);
        polygons_.occlusion().fill(list_);
    }
    dynamic_areas_ = draw_dynamic_shapes(resolve);
    polygons_.occlusion().clear();

    const Stopwatch stopwatch(Phase::read);
    outdated.mark(dynamic_areas_, 0);
    for (const Rect area : outdated.since(0)) {
        resolve(static_canvas_.canvas(), frame, area);
    }
}

void IncrementalCanvas::tessellate(ShapeCursor& shapes) {
    polygons_.start(Rect::of(format_.size), list_);
    if (crowd_ == list_.generation) {
        if (polygons_.tessellate_crowd(list_.dynamic_shapes)) {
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
        tessellate(shapes = ShapeCursor(list_.dynamic_shapes));
    }
}

DirtyRegion IncrementalCanvas::draw_dynamic_shapes(const Resolve& resolve) {
    const Rect whole = Rect::of(format_.size);
    ShapeCursor shapes(list_.dynamic_shapes);
    DirtyRegion covered;
    {
        const Stopwatch stopwatch(Phase::draw);
        tessellate(shapes);
        covered = polygons_.covered_blocks(format_.size);
    }
    if (shapes.has_more()) {
        // Drawing in tiles needs all the polygons at once, and they do not fit. The scratch canvas now grows
        // to the whole frame, so later frames use it as one tile.
        draw_whole_region({&shapes, 1}, resolve);
        large_tiles_ = true;
        return {whole};
    }
    DirtyRegion written;
    for (const Rect tile : divided(whole, large_tiles_ ? format_.size : small_tile)) {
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

void IncrementalCanvas::draw_whole_region(std::span<ShapeCursor> cursors, const Resolve& resolve) {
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

void IncrementalCanvas::copy_static(Rect area, const Canvas& canvas, Rect tile) const {
    if (static_canvas_.canvas() != nullptr) {
        canvas.copy(area.moved(-tile.left, -tile.top), *static_canvas_.canvas(), area.left, area.top);
    } else if (area == tile) {
        canvas.clear(list_.background());
    } else {
        canvas.clear(area.moved(-tile.left, -tile.top), list_.background());
    }
}

const Canvas& IncrementalCanvas::scratch(Size size) {
    const Size current = scratch_ ? scratch_->format().size : Size{};
    if (current.width < size.width || current.height < size.height) {
        scratch_.emplace(
            Canvas::Format{{std::max(current.width, size.width), std::max(current.height, size.height)},
                           format_.sampling,
                           format_.depth});
    }
    return *scratch_;
}

} // namespace seedreel::gl
