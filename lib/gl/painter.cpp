#include "gl/painter.hpp"

#include "core/interrupt.hpp"

namespace seedreel::gl {
namespace {

constexpr int swatch_width = 128;

} // namespace

Painter::Painter() {
    // As vertex.glsl expects. It holds any polygon from any tile of its sheet, so Mesa never clips.
    Viewport(-8192, -8192, 16384, 16384);
    Disable(GL_DITHER);
    ProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

void Painter::paint(const Polygons& polygons, const Canvas& canvas, Rect tile) {
    batch_.clear();
    for (const Polygons::Polygon& polygon : polygons.all()) {
        const Rect area = polygon.area.within(tile);
        if (area.empty()) {
            continue;
        }
        if (polygon.fit != Fit::fill) {
            add(polygons, polygon, canvas, tile);
            continue;
        }
        // Copying from a swatch is many times faster than running even the simplest shader.
        flush(canvas);
        const Canvas& source = swatch(polygons.paint(polygon), polygons);
        for (int left = area.left; left < area.right; left += swatch_width) {
            const Rect strip{left, area.top, std::min(left + swatch_width, area.right), area.bottom};
            canvas.copy(strip.moved(-tile.left, -tile.top), source, 0, area.top - polygons.sheet().top);
        }
    }
    flush(canvas);
}

void Painter::add(const Polygons& polygons, const Polygons::Polygon& polygon, const Canvas& canvas,
                  Rect tile) {
    if (polygon.shader != shader_ || batch_.is_full()) {
        flush(canvas);
        shader_ = polygon.shader;
    }
    if (batch_.indices().empty()) {
        batch_.start(shader_.layout(), canvas.format().sampling, tile);
    }
    if (polygon.fit == Fit::exact) {
        batch_.add_exact(polygons.corners(polygon), polygons.attributes(polygon));
    } else {
        batch_.add_loose(polygons.corners(polygon), polygons.attributes(polygon));
    }
}

const Canvas& Painter::swatch(const Paint& paint, const Polygons& user) {
    const Rect sheet = user.sheet();
    constexpr std::size_t most_swatches = 32;
    const std::tuple key{word(paint.top), word(paint.bottom), paint.from, paint.to, sheet.top, sheet.bottom};
    if (const auto known = swatches_.find(key); known != swatches_.end()) {
        return known->second;
    }
    if (swatches_.size() == most_swatches) {
        swatches_.clear();
    }
    const Rect area{0, sheet.top, swatch_width, sheet.bottom};
    Canvas canvas({area.size()});
    Polygons slab = user.blank(area);
    shade(slab, {area, paint});
    add(slab, slab.all().front(), canvas, area);
    flush(canvas);
    return swatches_.emplace(key, std::move(canvas)).first->second;
}

void Painter::flush(const Canvas& canvas) {
    if (batch_.indices().empty()) {
        return;
    }
    throw_if_interrupted();
    const Sampling& sampling = canvas.format().sampling;
    canvas.bind();
    programs_.try_emplace({shader_, sampling}, shader_, sampling).first->second.draw(batch_);
    batch_.clear();
    // Raster threads start on it now, while this one makes the next.
    Flush();
}

} // namespace seedreel::gl
