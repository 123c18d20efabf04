#include "draw/draw_list.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace seedreel {
namespace {

std::uint64_t next_generation() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

} // namespace

void paint_as_id(Shapes& shapes, std::size_t first, std::int64_t id) {
    const auto repaint = [color = pack_id(id)]<class Type>(Type& shape) {
        if constexpr (requires { shape.paint; }) {
            return std::exchange(shape.paint, color).top.a < 128;
        } else if constexpr (std::is_same_v<Type, Ribbon>) {
            shape = {std::move(shape.sections), color, Ribbon::Style::flat};
        } else if constexpr (requires { shape.color; }) {
            shape.color = color;
        }
        return false;
    };
    const auto is_faint = [&repaint](Shape& shape) { return std::visit(repaint, shape); };
    shapes.erase(std::remove_if(shapes.begin() + static_cast<std::ptrdiff_t>(first), shapes.end(), is_faint),
                 shapes.end());
}

void DrawList::label(std::int64_t id) {
    if (pass == Pass::id) {
        paint_as_id(live, labelled_, id);
        labelled_ = live.size();
    }
}

DrawList::DrawList(Size frame_size, Color frame_background, bool smooth)
    : size(frame_size), background(frame_background), antialias(smooth), generation_(next_generation()) {}

std::int64_t DrawList::begin(std::int64_t subject, std::int64_t progress) {
    live.clear();
    cores.clear();
    labelled_ = 0;
    fade = {};
    overlay.clear();
    if (std::exchange(subject_, subject) != subject || progress < progress_) {
        clear_settled();
    }
    const auto has_expired = [progress](const Shape& shape) {
        const auto* group = std::get_if<ShapeGroup>(&shape);
        return group != nullptr && group->until <= progress;
    };
    retired_.clear();
    for (std::size_t i = 0; progress != progress_ && i < settled.size(); ++i) {
        if (has_expired(settled[i])) {
            retired_.push_back(i);
        }
    }
    if (!retired_.empty()) {
        std::erase_if(settled, has_expired);
    }
    return std::exchange(progress_, progress);
}

void DrawList::clear_settled() {
    settled.clear();
    backcloth.clear();
    generation_ = next_generation();
    progress_ = 0;
}

const Shape* ShapeCursor::next() {
    while (used_ == group_.size()) {
        if (rest_.empty()) {
            return nullptr;
        }
        const Shape& shape = std::exchange(rest_, rest_.subspan(1)).front();
        const auto* group = std::get_if<ShapeGroup>(&shape);
        if (group == nullptr) {
            return &shape;
        }
        group_.clear();
        used_ = 0;
        group->make(group_);
    }
    return &group_[used_++];
}

} // namespace seedreel
