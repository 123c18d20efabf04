#pragma once

#include "image/color.hpp"

#include <algorithm>
#include <concepts>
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

/// What a picture is mostly made of, which decides how it compresses best: smooth shading, or runs of one
/// colour.
enum class Artwork : std::uint8_t { shaded, flat };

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
    [[nodiscard]] bool holds(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
    [[nodiscard]] Rect within(Rect other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    /// The least that holds both. An empty one counts for nothing.
    [[nodiscard]] Rect joined(Rect other) const {
        if (empty() || other.empty()) {
            return empty() ? other : *this;
        }
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
    [[nodiscard]] Rect moved(int x, int y) const { return {left + x, top + y, right + x, bottom + y}; }
    [[nodiscard]] Rect grown(int by) const { return {left - by, top - by, right + by, bottom + by}; }

    friend bool operator==(Rect, Rect) = default;
};

template <class Owner, class Pixel>
concept HoldsPixels = requires(Owner& owner) {
    { owner.at(0, 0) } -> std::convertible_to<Pixel*>;
    owner.size();
};

/// Pixels of any type, top row first and with no padding, in memory that another owns.
template <class Pixel> class ImageSpan {
public:
    ImageSpan() = default;
    ImageSpan(Pixel* first, Size size) : first_(first), size_(size) {}
    // NOLINTNEXTLINE(*-explicit-*,*-forwarding-reference-overload): anything that holds pixels can be read
    // through a view
    template <HoldsPixels<Pixel> Owner>
    ImageSpan(Owner&& owner) : first_(owner.at(0, 0)), size_(owner.size()) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<Pixel> pixels() const { return {first_, size_.area()}; }
    [[nodiscard]] Pixel* at(int x, int y) const { return first_ + std::ptrdiff_t{y} * size_.width + x; }
    /// The part of row `y` that lies in the area.
    [[nodiscard]] std::span<Pixel> row(int y, Rect area) const {
        return {at(area.left, y), at(area.right, y)};
    }

private:
    Pixel* first_ = nullptr;
    Size size_;
};

using ImageView = ImageSpan<const Color>;
using MutableImageView = ImageSpan<Color>;

/// The same pixels in memory of their own.
template <class Pixel> class ImageOf {
public:
    ImageOf() = default;
    explicit ImageOf(Size size, Pixel fill = {}) : size_(size), pixels_(size.area(), fill) {}
    explicit ImageOf(ImageSpan<const Pixel> view)
        : size_(view.size()), pixels_(view.pixels().begin(), view.pixels().end()) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<Pixel> pixels() { return pixels_; }
    [[nodiscard]] std::span<const Pixel> pixels() const { return pixels_; }
    [[nodiscard]] Pixel* at(int x, int y) { return ImageSpan(pixels_.data(), size_).at(x, y); }
    [[nodiscard]] const Pixel* at(int x, int y) const { return ImageSpan(pixels_.data(), size_).at(x, y); }

    friend bool operator==(const ImageOf&, const ImageOf&) = default;

private:
    Size size_;
    std::vector<Pixel> pixels_;
};

using Image = ImageOf<Color>;

/// Copies an area between two images of one size.
template <class Pixel> void copy(Rect area, ImageSpan<const Pixel> from, ImageSpan<Pixel> to) {
    for (int y = area.top; y < area.bottom; ++y) {
        std::copy_n(from.at(area.left, y), area.width(), to.at(area.left, y));
    }
}

template <class Pixel> void fill(Rect area, Pixel pixel, ImageSpan<Pixel> image) {
    // Copying a row is quicker than filling one, since a colour is stored a byte at a time.
    std::fill_n(image.at(area.left, area.top), area.width(), pixel);
    for (int y = area.top + 1; y < area.bottom; ++y) {
        std::copy_n(image.at(area.left, area.top), area.width(), image.at(area.left, y));
    }
}

/// Sets each pixel of an area to `value(x, y)`.
template <class Pixel, class Value> void compute(Rect area, ImageSpan<Pixel> image, const Value& value) {
    for (int y = area.top; y < area.bottom; ++y) {
        for (int x = area.left; x < area.right; ++x) {
            *image.at(x, y) = value(x, y);
        }
    }
}

/// `whole` cut into parts of at most this size, row by row.
inline std::vector<Rect> divided(Rect whole, Size part) {
    std::vector<Rect> parts;
    for (int top = whole.top; top < whole.bottom; top += part.height) {
        for (int left = whole.left; left < whole.right; left += part.width) {
            parts.push_back(Rect::of(part).moved(left, top).within(whole));
        }
    }
    return parts;
}

} // namespace seedreel
