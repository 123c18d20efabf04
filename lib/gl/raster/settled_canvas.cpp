#include "gl/raster/settled_canvas.hpp"

#include <numeric>

namespace seedreel::gl {
namespace {

/// Adds an area to others that do not overlap, and joins those that then would.
void add_disjoint(Rect area, std::vector<Rect>& areas) {
    const auto overlaps = [&area](Rect other) { return !other.within(area).empty(); };
    for (auto other = areas.begin(); (other = std::ranges::find_if(areas, overlaps)) != areas.end();
         areas.erase(other)) {
        area = area.joined(*other);
    }
    areas.push_back(area);
}

} // namespace

std::vector<Rect> SettledCanvas::update(const DrawList& list) {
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

    std::vector<std::size_t> added(list.settled.size() - bounds_.size());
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
    bounds_.resize(list.settled.size());
    draw(list, added, {&whole, 1});
    changed.insert(changed.end(), bounds_.end() - std::ssize(added), bounds_.end());
    return changed;
}

std::vector<Rect> SettledCanvas::forget_retired(const DrawList& list) {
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
            // In whole texels.
            const Rect even{area.left / 2 * 2, area.top / 2 * 2, (area.right + 1) / 2 * 2,
                            (area.bottom + 1) / 2 * 2};
            add_disjoint(even.within(Rect::of(format_.size)), holes);
        }
    }
    bounds_ = std::move(kept);
    return holes;
}

void SettledCanvas::repair(const DrawList& list, std::span<const Rect> holes) {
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

void SettledCanvas::draw(const DrawList& list, std::span<const std::size_t> indices,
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
        for (ShapeCursor shapes({&list.settled[index], 1}); shapes.has_more();) {
            bounds_[index] = bounds_[index].joined(polygons_.tessellate(shapes));
            if (polygons_.is_full()) {
                flush();
            }
        }
    }
    flush();
}

} // namespace seedreel::gl
