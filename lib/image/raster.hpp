#pragma once

#include "base/math.hpp"
#include "image/image.hpp"

#include <span>
#include <vector>

namespace seedreel {

/// Red, green, blue and alpha, with the colour premultiplied. Arithmetic works on all four at once.
using Rgba = float __attribute__((vector_size(16)));

/// A value for each pixel of an area, addressed by the coordinates of the picture that the area is part of.
template <class T> class Raster {
public:
    Raster() = default;
    explicit Raster(Rect area) : area_(area.empty() ? Rect{} : area), values_(area_.size().area()) {}

    [[nodiscard]] Rect area() const { return area_; }
    [[nodiscard]] T* at(int x, int y) { return values_.data() + index(x, y); }
    [[nodiscard]] const T* at(int x, int y) const { return values_.data() + index(x, y); }
    [[nodiscard]] std::span<T> values() { return values_; }
    [[nodiscard]] std::span<const T> values() const { return values_; }

    /// The value of the nearest pixel that is inside the area.
    [[nodiscard]] T nearest(int x, int y) const {
        return *at(std::clamp(x, area_.left, area_.right - 1), std::clamp(y, area_.top, area_.bottom - 1));
    }

    /// Interpolates between the four pixels around a point. A pixel's centre has whole coordinates here.
    [[nodiscard]] T bilinear(Vec2 point) const {
        const int x = floor_to_int(point.x);
        const int y = floor_to_int(point.y);
        const auto across = static_cast<float>(point.x - x);
        const auto row = [&](int own) {
            return nearest(x, own) + (nearest(x + 1, own) - nearest(x, own)) * across;
        };
        const T upper = row(y);
        return upper + (row(y + 1) - upper) * static_cast<float>(point.y - y);
    }

private:
    [[nodiscard]] std::ptrdiff_t index(int x, int y) const {
        return std::ptrdiff_t{y - area_.top} * area_.width() + (x - area_.left);
    }

    Rect area_;
    std::vector<T> values_;
};

template <class T> Raster<T> transposed(const Raster<T>& from) {
    const Rect area = from.area();
    Raster<T> to({area.top, area.left, area.bottom, area.right});
    for (const Rect block : divided(area, {16, 16})) {
        for (int y = block.top; y < block.bottom; ++y) {
            for (int x = block.left; x < block.right; ++x) {
                *to.at(y, x) = *from.at(x, y);
            }
        }
    }
    return to;
}

/// The colour stays in sRGB levels, 0 to 255. Alpha is 0 to 1.
inline Rgba premultiplied(Color color) {
    const Rgba levels{static_cast<float>(color.r), static_cast<float>(color.g), static_cast<float>(color.b),
                      1};
    return levels * (static_cast<float>(color.a) / 255);
}

inline std::uint8_t nearest_level(float level) {
    return static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
}

/// The reverse of `premultiplied`.
inline Color straight(Rgba color) {
    const std::uint8_t alpha = nearest_level(255 * color[3]);
    if (alpha == 0) {
        return transparent;
    }
    color /= color[3];
    return {nearest_level(color[0]), nearest_level(color[1]), nearest_level(color[2]), alpha};
}

/// A rectangle that may begin and end anywhere within a pixel.
struct Bounds {
    Vec2 corner;
    Vec2 size;

    /// The pixels of `clip` that it touches.
    [[nodiscard]] Rect pixels_in(Rect clip) const {
        const auto x = [&](double at) { return std::clamp<double>(at, clip.left, clip.right); };
        const auto y = [&](double at) { return std::clamp<double>(at, clip.top, clip.bottom); };
        return {floor_to_int(x(corner.x)), floor_to_int(y(corner.y)), ceil_to_int(x(corner.x + size.x)),
                ceil_to_int(y(corner.y + size.y))};
    }

    [[nodiscard]] Bounds grown(double by) const {
        return {corner - Vec2{by, by}, size + Vec2{2 * by, 2 * by}};
    }

    /// How much it covers of the pixel whose top left corner is there, 0 to 1.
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
