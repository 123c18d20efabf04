#include "kinds/platform/ridges.hpp"

namespace seedreel::platform {
namespace {

/// The width in pixels of the vertical strips that ridges are filled in. It matches llvmpipe's tiles.
constexpr int strip = 64;

/// Rounds `y` up to an even row. Fills between even rows are the quickest to draw.
int even_from(double y) { return 2 * ceil_to_int(y / 2); }

int column_width(Size size) {
    int width = 2;
    while (width < 16 && width * 64 < size.short_side()) {
        width *= 2;
    }
    return width;
}

} // namespace

Ridges::Ridges(Size size)
    : size_(size), column_(column_width(size_)),
      floors_(static_cast<std::size_t>((size_.width + strip - 1) / strip), size_.height) {}

void Ridges::hide(double left, double right, double top) {
    for (int i = std::max(ceil_to_int(left / strip), 0); i < std::ssize(floors_) && (i + 1) * strip <= right;
         ++i) {
        int& floor = floors_[static_cast<std::size_t>(i)];
        floor = std::min(floor, even_from(top));
    }
}

void Ridges::add(const std::function<double(double)>& height, const Paint& paint) {
    ++id_;
    Shapes fills;
    double edge = height(0);
    int left = 0;
    for (int& floor : floors_) {
        const std::size_t first = front_to_back_.size();
        int solid = 0;
        for (int x = left; x < left + strip; x += column_) {
            const std::array heights{edge, height(x + column_ / 2.0), height(x + column_)};
            edge = heights[2];
            const auto [high, low] = std::ranges::minmax(heights);
            // A steep edge's soft fringe reaches further up and down.
            const double fringe = 1 + (low - high) * (0.13 + 0.5 / column_);
            solid = std::max(solid, even_from(low + fringe));
            front_to_back_.emplace_back(
                Slope{{x, floor_to_int(high - fringe), x + column_, 0}, heights, paint});
        }
        solid = std::min(solid, floor);
        for (std::size_t i = first; i < front_to_back_.size(); ++i) {
            std::get<Slope>(front_to_back_[i]).area.bottom = solid;
        }
        fills.emplace_back(FilledRect{{left, solid, left + strip, floor}, paint});
        floor = solid;
        left += strip;
    }
    add(std::move(fills));
}

void Ridges::add(Shapes shapes) {

    front_to_back_.insert(front_to_back_.end(), shapes.rbegin(), shapes.rend());
    label(front_to_back_, id_);
}

void Ridges::finish(Shapes& shapes) const {
    shapes.insert(shapes.end(), front_to_back_.rbegin(), front_to_back_.rend());
}

} // namespace seedreel::platform
