#include "core/patch.hpp"

namespace seedreel {

void Patch::start(Size picture) {
    areas_.clear();
    bytes_.reserve(yuv420_bytes(picture));
    used_ = 0;
}

void Patch::add(Rect area, Pixels pixels) {
    const Size size = area.size();
    const std::size_t end = used_ + yuv420_bytes(size);
    bytes_.resize(std::max(bytes_.size(), end));
    to_yuv420(pixels.first, pixels.stride, Rect::of(size), packed_planes(&bytes_[used_], size));
    areas_.push_back(area);
    used_ = end;
}

void Patch::apply(const Planes& picture) const {
    const std::uint8_t* next = bytes_.data();
    for (const Rect area : areas_) {
        for (std::size_t plane = 0; plane < 3; ++plane) {
            const int pitch = plane == 0 ? 1 : 2;
            const int width = area.width() / pitch;
            for (int y = area.top / pitch; y < area.bottom / pitch; ++y, next += width) {
                std::copy_n(next, width, picture.row(plane, y) + area.left / pitch);
            }
        }
    }
}

} // namespace seedreel
