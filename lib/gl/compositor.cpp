#include "gl/compositor.hpp"

#include "core/stopwatch.hpp"
#include "gl/develop.hpp"

#include <utility>

namespace seedreel::gl {
namespace {

/// Half a megabyte of flat colour, and whole blocks of a ChangeMap.
constexpr Size small_tile{480, 272};

Canvas::Format format_for(const DrawList& list) {
    return {list.size, list.camera && list.antialias ? rotated_grid : pixel_centres, list.camera.has_value()};
}

/// Row by row.
std::vector<Rect> divided(Rect whole, Size part) {
    std::vector<Rect> parts;
    for (int top = whole.top; top < whole.bottom; top += part.height) {
        for (int left = whole.left; left < whole.right; left += part.width) {
            parts.push_back(Rect::of(part).moved(left, top).within(whole));
        }
    }
    return parts;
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

Compositor::Compositor(Painter& painter, const DrawList& list, bool large_tiles)
    : painter_(painter), format_(format_for(list)), large_tiles_(large_tiles), changes_(list.size) {}

bool Compositor::suits(const DrawList& list) const { return format_for(list) == format_; }

void Compositor::draw(const DrawList& list, Serial serial, const Print& print, Serial shown) {
    serial_ = serial;
    const Rect whole = Rect::of(list.size);
    if (!is_one_sheet()) {
        for (const Rect sheet : divided(whole, {max_sheet_side, max_sheet_side})) {
            polygons_.start(sheet, list);
            draw_sheet(list, {list.settled, list.live}, print);
        }
        return;
    }
    for (const Rect area : std::exchange(live_, {})) {
        changes_.mark(area, serial_);
    }
    settle(list);
    draw_tiles(list, print);

    const Stopwatch stopwatch(Stage::read);
    ChangeMap rest = changes_;
    for (const Rect area : live_) {
        changes_.mark(area, serial_);
        rest.mark(area, 0);
    }
    for (const Rect area : rest.since(shown)) {
        if (settled_count_ > 0) {
            resolve(*settled_, whole, area, print);
        } else {
            fill(area, list.background, print);
        }
    }
}

void Compositor::settle(const DrawList& list) {
    const Stopwatch stopwatch(Stage::draw);
    if (list.generation() != generation_) {
        generation_ = list.generation();
        settled_count_ = 0;
        changes_.mark(Rect::of(list.size), serial_);
    }
    if (settled_count_ == list.settled.size()) {
        return;
    }
    if (!settled_) {
        settled_.emplace(format_);
    }
    if (settled_count_ == 0) {
        settled_->clear(list.background);
    }
    paint_sheet(list, std::span(list.settled).subspan(settled_count_), *settled_, Rect::of(list.size));
    settled_count_ = list.settled.size();
}

/// Draws all of `shapes`, and marks where.
void Compositor::paint_sheet(const DrawList& list, std::span<const Shape> shapes, const Canvas& canvas,
                             Rect sheet) {
    while (!shapes.empty()) {
        polygons_.start(sheet, list);
        shapes = polygons_.take(shapes);
        painter_.paint(polygons_, canvas, sheet);
        for (const Polygons::Polygon& polygon : polygons_.all()) {
            changes_.mark(polygon.area, serial_);
        }
    }
}

/// Draws the polygons and then more shapes on a canvas as large as their sheet. This serves a frame of many
/// sheets, which keeps no settled canvas, and one with too many polygons to hold at once.
void Compositor::draw_sheet(const DrawList& list, std::initializer_list<std::span<const Shape>> more,
                            const Print& print) {
    const Rect sheet = polygons_.sheet();
    const Canvas& canvas = scratch(sheet.size());
    {
        const Stopwatch stopwatch(Stage::draw);
        underlay(list, sheet, canvas, sheet);
        painter_.paint(polygons_, canvas, sheet);
        for (const std::span<const Shape> shapes : more) {
            paint_sheet(list, shapes, canvas, sheet);
        }
        changes_.mark(sheet, serial_);
    }
    const Stopwatch stopwatch(Stage::read);
    resolve(canvas, sheet, sheet, print);
}

void Compositor::draw_tiles(const DrawList& list, const Print& print) {
    const Rect whole = Rect::of(list.size);
    std::optional<Stopwatch> stopwatch(Stage::draw);
    polygons_.start(whole, list);
    if (const auto rest = polygons_.take(list.live); !rest.empty()) {
        stopwatch.reset();
        draw_sheet(list, {rest}, print);
        live_ = {whole};
        // The scratch canvas is now that large, and is cleared whole.
        large_tiles_ = true;
        return;
    }
    ChangeMap covered(list.size);
    for (const Polygons::Polygon& polygon : polygons_.all()) {
        covered.mark(polygon.area, 1);
    }
    const std::vector<Rect> areas = covered.since(0);
    for (const Rect tile : divided(whole, large_tiles_ ? list.size : small_tile)) {
        const std::vector<Rect> parts = parts_in(tile, areas);
        if (parts.empty()) {
            continue;
        }
        stopwatch.emplace(Stage::draw);
        const Canvas& canvas = scratch(tile.size());
        for (const Rect part : parts) {
            underlay(list, part, canvas, tile);
        }
        painter_.paint(polygons_, canvas, tile);
        stopwatch.emplace(Stage::read);
        for (const Rect part : parts) {
            resolve(canvas, tile, part, print);
            live_.push_back(part);
        }
    }
}

/// Puts what lies under the live shapes in `area` on a canvas that holds `tile`.
void Compositor::underlay(const DrawList& list, Rect area, const Canvas& canvas, Rect tile) const {
    if (settled_count_ > 0) {
        canvas.copy(area.moved(-tile.left, -tile.top), *settled_, area.left, area.top);
    } else if (area == tile) {
        canvas.clear(list.background);
    } else {
        canvas.clear(area.moved(-tile.left, -tile.top), list.background);
    }
}

/// At least this large.
const Canvas& Compositor::scratch(Size size) {
    const Size own = scratch_ ? scratch_->format().size : Size{};
    if (own.width < size.width || own.height < size.height) {
        scratch_.reset();
        scratch_.emplace(Canvas::Format{{std::max(own.width, size.width), std::max(own.height, size.height)},
                                        format_.sampling,
                                        format_.depth});
    }
    return *scratch_;
}

} // namespace seedreel::gl
