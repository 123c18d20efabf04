#include "gl/painter.hpp"

#include "core/interrupt.hpp"

#include <cassert>

namespace seedreel::gl {
namespace {

/// Small enough to stay in the processor's cache between being written and being drawn.
constexpr std::size_t batch_words = std::size_t{1} << 17U;

constexpr int swatch_width = 128;

/// A rotated grid, in eighths of a pixel: no two samples share a row or a column.
constexpr std::array<std::array<int, 2>, 4> sample_offsets{{{-1, -3}, {3, -1}, {-3, 1}, {1, 3}}};

/// What lies where dot(normal, point) is `limit` or less.
std::vector<Vec2> cut(const std::vector<Vec2>& corners, Vec2 normal, double limit) {
    std::vector<Vec2> kept;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        Vec2 a = corners[i];
        Vec2 b = corners[(i + 1) % corners.size()];
        const bool inside = dot(normal, a) <= limit;
        if (inside) {
            kept.push_back(a);
        }
        if (inside != (dot(normal, b) <= limit)) {
            // Always from the inside, so that two polygons which share this edge get the same point.
            if (!inside) {
                std::swap(a, b);
            }
            kept.push_back(mix(a, b, (limit - dot(normal, a)) / dot(normal, b - a)));
        }
    }
    return kept;
}

std::vector<Vec2> clipped(std::span<const Vec2> corners, Rect area) {
    std::vector<Vec2> kept(corners.begin(), corners.end());
    kept = cut(cut(kept, {-1, 0}, -area.left), {1, 0}, area.right);
    return cut(cut(kept, {0, -1}, -area.top), {0, 1}, area.bottom);
}

} // namespace

Painter::Painter() {
    Viewport(-guard_band, -guard_band, max_canvas_side + 2 * guard_band, max_canvas_side + 2 * guard_band);
    Disable(GL_DITHER);
    // A canvas without a depth buffer passes every fragment.
    Enable(GL_DEPTH_TEST);
    DepthFunc(GL_GREATER);
}

void Painter::paint(std::span<const Shape> shapes, const DrawList& list, const Target& target) {
    target_ = target;
    triangles_.clear();
    const Camera camera = list.camera.value_or(Camera{});
    hard_edges_ = !list.antialias && !list.camera;
    for (const Shape& shape : shapes) {
        std::visit(
            [&](const auto& exact) {
                if constexpr (requires { add(*this, exact); }) {
                    add(*this, exact);
                } else {
                    add(*this, exact, camera);
                }
            },
            shape);
    }
    flush();
}

void Painter::polygon(Shader shader, std::span<const Vec2> corners, std::span<const Word> attributes) {
    Vec2 low = corners.front();
    Vec2 high = low;
    for (const Vec2 corner : corners) {
        low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
        high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
    const Rect& tile = target_.tile;
    if (high.x <= tile.left || low.x >= tile.right || high.y <= tile.top || low.y >= tile.bottom) {
        return;
    }
    constexpr int margin = guard_band - 8;
    const Rect guard{tile.left - margin, tile.top - margin, tile.right + margin, tile.bottom + margin};
    std::vector<Vec2> inside;
    if (low.x < guard.left || high.x > guard.right || low.y < guard.top || high.y > guard.bottom) {
        inside = clipped(corners, guard);
        corners = inside;
    }
    target_.changes->mark({floor_to_int(std::max<double>(low.x, tile.left)),
                           floor_to_int(std::max<double>(low.y, tile.top)),
                           ceil_to_int(std::min<double>(high.x, tile.right)),
                           ceil_to_int(std::min<double>(high.y, tile.bottom))},
                          target_.serial);

    shader.hard_edges = hard_edges_;
    if (shader != shader_ || triangles_.size() > batch_words) {
        flush();
        shader_ = shader;
    }
    for (std::size_t i = 2; i < corners.size(); ++i) {
        for (const Vec2 corner : {corners[0], corners[i - 1], corners[i]}) {
            triangles_.push_back(word(corner.x * 16));
            triangles_.push_back(word(corner.y * 16));
            triangles_.insert(triangles_.end(), attributes.begin(), attributes.end());
        }
    }
}

const Canvas& Painter::swatch(const PaintWords& paint) {
    constexpr std::size_t most_swatches = 32;
    const Size size{swatch_width, target_.canvas->format().size.height};
    if (swatches_.size() > most_swatches ||
        (!swatches_.empty() && swatches_.begin()->second.format().size != size)) {
        swatches_.clear();
    }
    const auto [entry, is_new] = swatches_.try_emplace({paint, target_.tile.top}, Canvas::Format{size});
    if (is_new) {
        const Target own = target_;
        ChangeMap unused;
        target_ = {&entry->second, Rect::of(size).moved(0, own.tile.top), &unused, 0};
        polygon({Shader::slab}, corners_of(target_.tile),
                std::array{paint[0], paint[1], paint[2], paint[3], paint[4], 0, 0, 0});
        flush();
        target_ = own;
    }
    return entry->second;
}

/// Copying from a swatch is many times faster than running even the simplest shader.
void Painter::fill(Rect area, const PaintWords& paint) {
    area = area.within(target_.tile);
    if (area.empty()) {
        return;
    }
    flush();
    target_.changes->mark(area, target_.serial);
    const Canvas& source = swatch(paint);
    area = area.moved(-target_.tile.left, -target_.tile.top);
    for (int left = area.left; left < area.right; left += swatch_width) {
        target_.canvas->copy({left, area.top, std::min(left + swatch_width, area.right), area.bottom}, source,
                             0);
    }
}

void Painter::flush() {
    if (triangles_.empty()) {
        return;
    }
    throw_if_interrupted();
    Program& program = programs_.try_emplace(shader_, shader_).first->second;
    program.load(triangles_);
    const int samples = target_.canvas->format().samples;
    for (int sample = 0; sample < samples; ++sample) {
        const auto offset =
            samples == 1 ? std::array{0, 0} : sample_offsets[static_cast<std::size_t>(sample)];
        target_.canvas->bind(sample);
        program.draw({target_.tile.left, target_.tile.top, offset[0], offset[1]});
    }
    triangles_.clear();
}

} // namespace seedreel::gl
