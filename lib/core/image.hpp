#pragma once

#include "core/color.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace seedreel {

/// In pixels.
struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] std::size_t area() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    }
    [[nodiscard]] int short_side() const { return std::min(width, height); }
    friend bool operator==(Size, Size) = default;
};

inline constexpr int max_side = 16384;
inline constexpr std::size_t max_pixels = std::size_t{1} << 26U;

/// Whole pixels, y down, without the right and bottom edges.
struct Rect {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    static Rect of(Size size) { return {0, 0, size.width, size.height}; }
    [[nodiscard]] int width() const { return right - left; }
    [[nodiscard]] int height() const { return bottom - top; }
    [[nodiscard]] Size size() const { return {width(), height()}; }
    [[nodiscard]] bool empty() const { return right <= left || bottom <= top; }
    [[nodiscard]] Rect within(Rect other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    [[nodiscard]] Rect moved(int x, int y) const { return {left + x, top + y, right + x, bottom + y}; }
    friend bool operator==(Rect, Rect) = default;
};

/// The pixels of some area, in memory that another owns.
struct Pixels {
    /// The top left one.
    Color* first = nullptr;
    /// Pixels from one row to the next.
    int stride = 0;

    [[nodiscard]] Color* row(int y) const { return first + std::ptrdiff_t{y} * stride; }
};

/// RGBA pixels, top row first, with no padding.
class Image {
public:
    Image() = default;
    explicit Image(Size size, Color fill = transparent) : size_(size), pixels_(size.area(), fill) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<Color> pixels() { return pixels_; }
    [[nodiscard]] std::span<const Color> pixels() const { return pixels_; }
    [[nodiscard]] Color* at(int x, int y) { return pixels_.data() + offset(x, y); }
    [[nodiscard]] const Color* at(int x, int y) const { return pixels_.data() + offset(x, y); }

    friend bool operator==(const Image&, const Image&) = default;

private:
    [[nodiscard]] std::ptrdiff_t offset(int x, int y) const { return std::ptrdiff_t{y} * size_.width + x; }

    Size size_;
    std::vector<Color> pixels_;
};

} // namespace seedreel
