#include "core/image/plate.hpp"

namespace seedreel {

ChangeMap::ChangeMap(Size size)
    : size_(size), columns_(blocks_covering(Rect::of(size)).width()), serials_(blocks_in(size)) {}

std::size_t ChangeMap::blocks_in(Size size) { return blocks_covering(Rect::of(size)).size().area(); }

void ChangeMap::mark(Rect area, Serial serial) {
    area = area.within(Rect::of(size_));
    if (area.empty()) {
        return;
    }
    const Rect blocks = blocks_covering(area);
    for (int row = blocks.top; row < blocks.bottom; ++row) {
        const auto start = serials_.begin() + std::ptrdiff_t{row} * columns_;
        std::fill(start + blocks.left, start + blocks.right, serial);
    }
}

void ChangeMap::mark(std::span<const Rect> areas, Serial serial) {
    for (const Rect area : areas) {
        mark(area, serial);
    }
}

DirtyRegion joined(Size frame, std::span<const Rect> some, std::span<const Rect> others) {
    ChangeMap both(frame);
    both.mark(some, 1);
    both.mark(others, 1);
    return both.since(0);
}

DirtyRegion ChangeMap::since(Serial serial) const {
    DirtyRegion rects;
    // For each column, this holds the index of the rectangle that last began there. A run of the same width
    // in the next row extends that rectangle downwards.
    std::vector<std::size_t> begun(static_cast<std::size_t>(columns_), SIZE_MAX);
    const auto changed = [serial](Serial marked) { return marked > serial; };
    const int rows = blocks_covering(Rect::of(size_)).height();
    for (int row = 0; row < rows; ++row) {
        const auto start = serials_.begin() + std::ptrdiff_t{row} * columns_;
        const auto end = start + columns_;
        for (auto run = std::find_if(start, end, changed); run != end;) {
            const auto stop = std::find_if_not(run, end, changed);
            const Rect rect = Rect{static_cast<int>(run - start) * block, row * block,
                                   static_cast<int>(stop - start) * block, (row + 1) * block}
                                  .within(Rect::of(size_));
            std::size_t& above = begun[static_cast<std::size_t>(run - start)];
            if (above < rects.size() && rects[above].right == rect.right && rects[above].bottom == rect.top) {
                rects[above].bottom = rect.bottom;
            } else {
                above = rects.size();
                rects.push_back(rect);
            }
            run = std::find_if(stop, end, changed);
        }
    }
    return rects;
}

} // namespace seedreel
