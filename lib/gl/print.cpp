#include "gl/print.hpp"

namespace seedreel::gl {

void Print::put(Rect area, const Maker& make) const {
    if (image_ != nullptr) {
        make(area, {image_->at(area.left, area.top), image_->size().width});
        return;
    }
    constexpr int strip_pixels = 2 * max_side;
    thread_local std::vector<Color> pixels(strip_pixels);
    const int rows = strip_pixels / area.width() / 2 * 2;
    for (int top = area.top; top < area.bottom; top += rows) {
        const Rect strip{area.left, top, area.right, std::min(top + rows, area.bottom)};
        make(strip, {pixels.data(), strip.width()});
        patch_->add(strip, {pixels.data(), strip.width()});
    }
}

} // namespace seedreel::gl
