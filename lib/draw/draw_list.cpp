#include "draw/draw_list.hpp"

#include <atomic>
#include <utility>

namespace seedreel {
namespace {

std::uint64_t next_generation() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

} // namespace

DrawList::DrawList(Size frame_size, Color frame_background, bool smooth)
    : size(frame_size), background(frame_background), antialias(smooth), generation_(next_generation()) {}

std::int64_t DrawList::begin(std::int64_t subject, std::int64_t progress) {
    live.clear();
    fade = {};
    overlay.clear();
    if (subject != subject_ || progress < progress_) {
        settled.clear();
        generation_ = next_generation();
        subject_ = subject;
        progress_ = 0;
    }
    return std::exchange(progress_, progress);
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
