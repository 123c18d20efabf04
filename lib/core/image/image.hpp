#pragma once

#include "core/base/math.hpp"
#include "core/image/color.hpp"

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace seedreel {

/// A width and a height, in pixels.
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

/// What an image mostly consists of: smooth shading, or runs of one colour. Encoders use this to choose how
/// to compress it.
enum class Artwork : std::uint8_t { shaded, flat };

/// A rectangle of whole pixels, with y pointing down. The right and bottom edges are exclusive.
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
    /// Returns the smallest rectangle that contains this one and `other`. An empty rectangle is ignored.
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
    { owner.pixels().data() } -> std::convertible_to<Pixel*>;
    owner.size();
};

/// A view of pixels that something else owns, stored top row first with no padding. The view's top left pixel
/// has the coordinates (0, 0).
template <class Pixel> class ImageSpan {
public:
    ImageSpan() = default;
    ImageSpan(Pixel* first, Size size) : first_(first), size_(size) {}
    // NOLINTNEXTLINE(*-explicit-*,*-forwarding-reference-overload): anything that holds pixels can be read
    // through a view
    template <HoldsPixels<Pixel> Owner>
    ImageSpan(Owner&& owner) : first_(owner.pixels().data()), size_(owner.size()) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<Pixel> pixels() const { return {first_, size_.area()}; }
    [[nodiscard]] Pixel* at(int x, int y) const { return first_ + std::ptrdiff_t{y} * size_.width + x; }
    /// Returns the part of row `y` that lies in the area.
    [[nodiscard]] std::span<Pixel> row(int y, Rect area) const {
        return {at(area.left, y), at(area.right, y)};
    }

private:
    Pixel* first_ = nullptr;
    Size size_;
};

using ImageView = ImageSpan<const Color>;
using MutableImageView = ImageSpan<Color>;

/// An image that owns its pixels. It covers an area, which need not begin at the origin: a sprite or a tile
/// is addressed by the coordinates of the frame that it is part of.
template <class Pixel> class ImageOf {
public:
    ImageOf() = default;
    explicit ImageOf(Size size, const Pixel& fill = {}) : area_(Rect::of(size)), pixels_(size.area(), fill) {}
    explicit ImageOf(Rect area) : area_(area.empty() ? Rect{} : area), pixels_(area_.size().area()) {}
    explicit ImageOf(ImageSpan<const Pixel> view)
        : area_(Rect::of(view.size())), pixels_(view.pixels().begin(), view.pixels().end()) {}

    [[nodiscard]] Rect area() const { return area_; }
    [[nodiscard]] Size size() const { return area_.size(); }
    [[nodiscard]] std::span<Pixel> pixels() { return pixels_; }
    [[nodiscard]] std::span<const Pixel> pixels() const { return pixels_; }
    [[nodiscard]] Pixel* at(int x, int y) { return pixels_.data() + index(x, y); }
    [[nodiscard]] const Pixel* at(int x, int y) const { return pixels_.data() + index(x, y); }

    /// Returns the pixel at (x, y), with the coordinates clamped to the image's area.
    [[nodiscard]] Pixel nearest(int x, int y) const {
        return *at(std::clamp(x, area_.left, area_.right - 1), std::clamp(y, area_.top, area_.bottom - 1));
    }

    /// Interpolates between the four pixels around a point. A pixel's centre has whole coordinates here.
    [[nodiscard]] Pixel bilinear(Vec2 point) const {
        const int x = floor_to_int(point.x);
        const int y = floor_to_int(point.y);
        const auto across = static_cast<float>(point.x - x);
        const auto row = [&](int row_y) {
            return nearest(x, row_y) + (nearest(x + 1, row_y) - nearest(x, row_y)) * across;
        };
        const Pixel upper = row(y);
        return upper + (row(y + 1) - upper) * static_cast<float>(point.y - y);
    }

    friend bool operator==(const ImageOf&, const ImageOf&) = default;

private:
    [[nodiscard]] std::ptrdiff_t index(int x, int y) const {
        return std::ptrdiff_t{y - area_.top} * area_.width() + (x - area_.left);
    }

    Rect area_;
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

/// Cuts `whole` into tiles no larger than `part`, and returns them row by row.
inline std::vector<Rect> divided(Rect whole, Size part) {
    std::vector<Rect> parts;
    for (int top = whole.top; top < whole.bottom; top += part.height) {
        for (int left = whole.left; left < whole.right; left += part.width) {
            parts.push_back(Rect::of(part).moved(left, top).within(whole));
        }
    }
    return parts;
}

/// One of the eight ways to flip or rotate an image. The image is first mirrored, and then its x and y are
/// exchanged if `is_transposed` is set.
struct Orientation {
    bool mirrors_x = false;
    bool mirrors_y = false;
    bool is_transposed = false;

    /// Returns the orientation that has the effect of applying this one and then `next`.
    [[nodiscard]] Orientation then(Orientation next) const {
        return {mirrors_x != (is_transposed ? next.mirrors_y : next.mirrors_x),
                mirrors_y != (is_transposed ? next.mirrors_x : next.mirrors_y),
                is_transposed != next.is_transposed};
    }

    [[nodiscard]] Size of(Size stored) const {
        return is_transposed ? Size{stored.height, stored.width} : stored;
    }

    /// Copies the image `from`, which has this `size`, into `to` with this orientation applied. `to` must
    /// have the size `of(size)`.
    template <class From, class To> void turn(const From& from, Size size, To& to) const {
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                *(is_transposed ? to.at(y, x) : to.at(x, y)) =
                    *from.at(mirrors_x ? size.width - 1 - x : x, mirrors_y ? size.height - 1 - y : y);
            }
        }
    }

    friend bool operator==(Orientation, Orientation) = default;
};

inline Image turned(Image stored, Orientation orientation) {
    if (orientation == Orientation()) {
        return stored;
    }
    Image image(orientation.of(stored.size()));
    orientation.turn(stored, stored.size(), image);
    return image;
}

/// Red, green, blue and alpha, with the colour premultiplied. Arithmetic works on all four at once.
using Rgba = float __attribute__((vector_size(16)));

template <class T> ImageOf<T> transposed(const ImageOf<T>& from) {
    const Rect area = from.area();
    ImageOf<T> to(Rect{area.top, area.left, area.bottom, area.right});
    for (const Rect block : divided(area, {16, 16})) {
        for (int y = block.top; y < block.bottom; ++y) {
            for (int x = block.left; x < block.right; ++x) {
                *to.at(y, x) = *from.at(x, y);
            }
        }
    }
    return to;
}

/// Converts a colour to premultiplied floats. The colour channels stay in sRGB levels from 0 to 255, and
/// alpha is from 0 to 1.
inline Rgba premultiplied(Color color) {
    const Rgba levels{static_cast<float>(color.r), static_cast<float>(color.g), static_cast<float>(color.b),
                      1};
    return levels * (static_cast<float>(color.a) / 255);
}

inline std::uint8_t nearest_level(float level) {
    return static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
}

/// Converts premultiplied floats, with levels from 0 to 255 and alpha from 0 to 1, to an 8-bit colour with
/// straight alpha.
inline Color straight(Rgba color) {
    const std::uint8_t alpha = nearest_level(255 * color[3]);
    if (alpha == 0) {
        return transparent;
    }
    color /= color[3];
    return {nearest_level(color[0]), nearest_level(color[1]), nearest_level(color[2]), alpha};
}

/// A rectangle in pixel coordinates whose edges may be fractional.
struct Bounds {
    Vec2 corner;
    Vec2 size;

    /// Returns the pixels of `clip` that this rectangle touches.
    [[nodiscard]] Rect pixels_in(Rect clip) const {
        const auto x = [&](double at) { return std::clamp<double>(at, clip.left, clip.right); };
        const auto y = [&](double at) { return std::clamp<double>(at, clip.top, clip.bottom); };
        return {floor_to_int(x(corner.x)), floor_to_int(y(corner.y)), ceil_to_int(x(corner.x + size.x)),
                ceil_to_int(y(corner.y + size.y))};
    }

    [[nodiscard]] Bounds grown(double by) const {
        return {corner - Vec2{by, by}, size + Vec2{2 * by, 2 * by}};
    }

    /// Returns the fraction, from 0 to 1, that this rectangle covers of the pixel whose top left corner is
    /// (x, y).
    [[nodiscard]] double coverage(double x, double y) const {
        const auto overlap = [](double pixel, double start, double length) {
            return std::max(std::min(pixel + 1, start + length) - std::max(pixel, start), 0.0);
        };
        return overlap(x, corner.x, size.x) * overlap(y, corner.y, size.y);
    }

    friend bool operator==(Bounds, Bounds) = default;
};

inline Vec2 to_vector(Size size) {
    return {static_cast<double>(size.width), static_cast<double>(size.height)};
}

} // namespace seedreel
