#pragma once

#include "image/color.hpp"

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

template <class Owner>
concept HoldsPixels = requires(Owner& owner) { owner.at(0, 0); };

/// RGBA pixels, top row first and with no padding, in memory that another owns.
template <class Pixel> class ImageSpan {
public:
    ImageSpan() = default;
    ImageSpan(Pixel* first, Size size) : first_(first), size_(size) {}
    // NOLINTNEXTLINE(*-explicit-*,*-forwarding-reference-overload): anything that holds pixels can be read
    // through a view
    template <HoldsPixels Owner> ImageSpan(Owner&& owner) : first_(owner.at(0, 0)), size_(owner.size()) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<Pixel> pixels() const { return {first_, size_.area()}; }
    [[nodiscard]] Pixel* at(int x, int y) const { return first_ + std::ptrdiff_t{y} * size_.width + x; }

private:
    Pixel* first_ = nullptr;
    Size size_;
};

using ImageView = ImageSpan<const Color>;
using MutableImageView = ImageSpan<Color>;

/// The same pixels in memory of their own.
class Image {
public:
    Image() = default;
    explicit Image(Size size, Color fill = transparent) : size_(size), pixels_(size.area(), fill) {}
    explicit Image(ImageView view)
        : size_(view.size()), pixels_(view.pixels().begin(), view.pixels().end()) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<Color> pixels() { return pixels_; }
    [[nodiscard]] std::span<const Color> pixels() const { return pixels_; }
    [[nodiscard]] Color* at(int x, int y) { return MutableImageView(pixels_.data(), size_).at(x, y); }
    [[nodiscard]] const Color* at(int x, int y) const { return ImageView(pixels_.data(), size_).at(x, y); }

    friend bool operator==(const Image&, const Image&) = default;

private:
    Size size_;
    std::vector<Color> pixels_;
};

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
