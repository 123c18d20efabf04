#include "gl/raster/rasterizer.hpp"

#include <utility>

namespace seedreel::gl {
namespace {

constexpr int fill_strip_width = 128;

} // namespace

Rasterizer::Rasterizer() {
    // As vertex.glsl expects. It holds any polygon from any tile of its region, so Mesa never clips.
    Viewport(-8192, -8192, 16384, 16384);
    Disable(GL_DITHER);
    ProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

void Rasterizer::draw(const Polygons& polygons, const Canvas& canvas, Rect tile, Rect clip) {
    batch_.clear();
    scissor_ = clip != tile
                   ? std::optional(canvas.format().sampling.texels(clip.moved(-tile.left, -tile.top)))
                   : std::nullopt;
    for (const Polygons::Polygon& polygon : polygons.all()) {
        const Rect area = polygon.area.within(clip);
        if (area.empty()) {
            continue;
        }
        if (polygon.coverage != Coverage::fill) {
            add(polygons, polygon, canvas, tile);
            continue;
        }
        // Copying from a strip that is already filled is many times faster than running even the simplest
        // shader.
        flush(canvas);
        const Canvas& source = fill_strip(polygons.paint(polygon), polygons);
        for (int left = area.left; left < area.right; left += fill_strip_width) {
            const Rect strip{left, area.top, std::min(left + fill_strip_width, area.right), area.bottom};
            canvas.copy(strip.moved(-tile.left, -tile.top), source, 0, area.top - polygons.region().top);
        }
    }
    flush(canvas);
}

void Rasterizer::add(const Polygons& polygons, const Polygons::Polygon& polygon, const Canvas& canvas,
                     Rect tile) {
    if (polygon.shader != shader_ || batch_.is_full()) {
        flush(canvas);
        shader_ = polygon.shader;
    }
    if (batch_.indices().empty()) {
        batch_.start(shader_.layout(), canvas.format().sampling, tile);
    }
    if (polygon.coverage == Coverage::exact) {
        batch_.add_exact(polygons.corners(polygon), polygons.attributes(polygon));
    } else {
        batch_.add_loose(polygons.corners(polygon), polygons.attributes(polygon));
    }
}

const Canvas& Rasterizer::fill_strip(const Paint& paint, const Polygons& user) {
    const Rect region = user.region();
    constexpr std::size_t most_fill_strips = 32;
    const std::tuple key{word(paint.top), word(paint.bottom), paint.from,
                         paint.to,        region.top,         region.bottom};
    if (const auto known = fill_strips_.find(key); known != fill_strips_.end()) {
        return known->second;
    }
    if (fill_strips_.size() == most_fill_strips) {
        fill_strips_.clear();
    }
    const Rect area{0, region.top, fill_strip_width, region.bottom};
    Canvas canvas({area.size()});
    Polygons rect = user.blank(area);
    shade(rect, {area, paint});
    add(rect, rect.all().front(), canvas, area);
    const std::optional<Rect> scissor = std::exchange(scissor_, std::nullopt);
    flush(canvas);
    scissor_ = scissor;
    return fill_strips_.emplace(key, std::move(canvas)).first->second;
}

void Rasterizer::flush(const Canvas& canvas) {
    if (batch_.indices().empty()) {
        return;
    }
    const Sampling& sampling = canvas.format().sampling;
    canvas.bind();
    if (scissor_) {
        Enable(GL_SCISSOR_TEST);
        Scissor(scissor_->left, scissor_->top, scissor_->width(), scissor_->height());
    }
    programs_.try_emplace({shader_, sampling}, shader_, sampling).first->second.draw(batch_);
    Disable(GL_SCISSOR_TEST);
    batch_.clear();
    // Raster threads start on it now, while this one makes the next.
    Flush();
}

} // namespace seedreel::gl
