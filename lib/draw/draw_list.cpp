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
    veil = {};
    if (subject != subject_ || progress < progress_) {
        settled.clear();
        generation_ = next_generation();
        subject_ = subject;
        progress_ = 0;
    }
    return std::exchange(progress_, progress);
}

} // namespace seedreel
