#include "draw/gl/raster/solid_canvas.hpp"

#include "core/system/stopwatch.hpp"

#include <utility>

namespace seedreel::gl {
namespace {

Sampling sampling_for(const DrawList& list) {
    return list.style.antialias || sample_content_of(list) == SampleContent::surface ? rotated_grid
                                                                                     : pixel_centres;
}

} // namespace

SolidCanvas::SolidCanvas(Device& device, const DrawList& list)
    : list_(list), sampling_(sampling_for(list)), visibility_(device.rasterizer, sampling_, list.style.size),
      blocks_(ChangeMap::blocks_covering(Rect::of(list.style.size)).size()) {}

SolidCanvas::Block& SolidCanvas::block_at(Rect area) {
    return *blocks_.at(area.left / ChangeMap::block, area.top / ChangeMap::block);
}

template <class Visit> void SolidCanvas::for_each_block(Rect area, const Visit& visit) {
    const Rect covering = ChangeMap::blocks_covering(area);
    for (int row = covering.top; row < covering.bottom && !area.empty(); ++row) {
        std::for_each(blocks_.at(covering.left, row), blocks_.at(covering.right, row), visit);
    }
}

void SolidCanvas::draw(std::span<const Rect> wanted, const Resolve& resolve) {
    const Rect frame = Rect::of(list_.style.size);
    for (const Rect area : wanted) {
        for_each_block(area, [](Block& block) { block.is_wanted = true; });
    }
    if (std::exchange(generation_, list_.generation) != list_.generation) {
        std::ranges::fill(blocks_.pixels(), Block());
        static_bounds_.clear();
    }
    // A frame that needs several regions keeps no samples, and is drawn in full each time.
    if (const std::vector<Rect> regions = divided(frame, {max_region_side, max_region_side});
        regions.size() > 1) {
        for (const Rect region : regions) {
            std::array cursors{ShapeCursor(list_.static_shapes), ShapeCursor(list_.dynamic_shapes)};
            draw_region(region, cursors, resolve);
        }
        return;
    }
    update_static();
    {
        const Stopwatch stopwatch(Phase::draw);
        polygons_.occlusion().fill(list_);
    }
    ShapeCursor shapes(list_.dynamic_shapes);
    draw_region(frame, {&shapes, 1}, resolve);
    polygons_.occlusion().clear();
}

void SolidCanvas::update_static() {
    std::vector<std::size_t> indices = forget_retired();
    while (static_bounds_.size() < list_.static_shapes.size()) {
        indices.push_back(static_bounds_.size());
        static_bounds_.emplace_back();
    }
    draw_static(indices);
}

std::vector<std::size_t> SolidCanvas::forget_retired() {
    if (list_.retired.empty()) {
        return {};
    }
    std::vector<Rect> kept;
    for (std::size_t i = 0; i < static_bounds_.size(); ++i) {
        if (!std::ranges::binary_search(list_.retired, i)) {
            kept.push_back(static_bounds_[i]);
            continue;
        }
        for_each_block(static_bounds_[i], [](Block& block) {
            block.static_samples = Planes();
            block.has_changed = true;
        });
    }
    static_bounds_ = std::move(kept);

    // A shape that is drawn again changes nothing outside the emptied blocks, since it is no nearer there.
    std::vector<std::size_t> touching;
    for (std::size_t i = 0; i < static_bounds_.size(); ++i) {
        bool touches_change = false;
        for_each_block(static_bounds_[i], [&](const Block& block) { touches_change |= block.has_changed; });
        if (touches_change) {
            touching.push_back(i);
        }
    }
    return touching;
}

void SolidCanvas::draw_static(std::span<const std::size_t> indices) {
    const Rect frame = Rect::of(list_.style.size);
    const auto flush = [&] {
        draw_polygons([this](Rect, Block& block, bool) {
            keep_samples(block.static_samples);
            block.has_changed = true;
        });
        polygons_.start(frame, list_);
    };
    polygons_.start(frame, list_);
    for (const std::size_t index : indices) {
        for (ShapeCursor shapes({&list_.static_shapes[index], 1}); shapes.has_more();) {
            static_bounds_[index] = static_bounds_[index].joined(polygons_.tessellate(shapes));
            if (polygons_.is_full()) {
                flush();
            }
        }
    }
    flush();
}

void SolidCanvas::draw_region(Rect region, std::span<ShapeCursor> cursors, const Resolve& resolve) {
    const auto finish = [&](Rect area, Block& block, BlockSamples* samples, bool has_dynamic_shapes) {
        resolve(area, samples, block.has_changed || block.had_dynamic_shapes || has_dynamic_shapes);
        block = {std::move(block.static_samples), {}, has_dynamic_shapes, false, false, true};
    };
    do {
        {
            const Stopwatch stopwatch(Phase::draw);
            polygons_.start(region, list_);
            for (ShapeCursor& shapes : cursors) {
                polygons_.tessellate(shapes);
            }
        }
        const bool has_more = std::ranges::any_of(cursors, &ShapeCursor::has_more);
        draw_polygons([&](Rect area, Block& block, bool is_last) {
            is_last && !has_more ? finish(area, block, &samples_, true)
                                 : keep_samples(block.unfinished_samples);
        });
    } while (std::ranges::any_of(cursors, &ShapeCursor::has_more));

    const Stopwatch stopwatch(Phase::read);
    for (const Rect area : divided(region, {ChangeMap::block, ChangeMap::block})) {
        Block& block = block_at(area);
        const bool has_dynamic_shapes = !block.unfinished_samples.empty();
        if (!block.is_resolved &&
            (block.is_wanted || block.has_changed || block.had_dynamic_shapes || has_dynamic_shapes)) {
            finish(area, block, load(block) ? &samples_ : nullptr, has_dynamic_shapes);
        }
        block.is_resolved = false;
    }
}

void SolidCanvas::draw_polygons(const Shaded& use) {
    if (polygons_.all().empty()) {
        return;
    }
    const SampleShader shader(list_, sampling_);
    const DirtyRegion covered = polygons_.covered_blocks(list_.style.size);
    const std::size_t end = polygons_.all().size();
    for (const Rect tile : divided(polygons_.region(), small_tile)) {
        const std::vector<Rect> parts = parts_in(tile, covered);
        for (std::size_t next = parts.empty() ? end : 0; next < end;) {
            {
                const Stopwatch stopwatch(Phase::draw);
                next = visibility_.draw(polygons_, next, tile, parts);
            }
            const Stopwatch stopwatch(Phase::read);
            for (const Rect part : parts) {
                visibility_.read(part, [&](const VisibleFaces& visible) {
                    Block& block = block_at(visible.block);
                    if (!load(block)) {
                        clear_samples();
                    }
                    if (shader.shade(visible, samples_)) {
                        use(visible.block, block, next == end);
                    }
                });
            }
        }
    }
}

bool SolidCanvas::load(const Block& block) {
    const Planes& planes = block.unfinished_samples.empty() ? block.static_samples : block.unfinished_samples;
    std::ranges::copy(planes, samples_.begin());
    return !planes.empty();
}

void SolidCanvas::clear_samples() {
    for (SamplePlane& plane : std::span(samples_).first(sample_count())) {
        plane.first.fill(std::bit_cast<std::uint32_t>(list_.background()));
        plane.second.fill(0);
    }
}

void SolidCanvas::keep_samples(Planes& planes) const {
    planes.assign(samples_.data(), samples_.data() + sample_count());
}

} // namespace seedreel::gl
