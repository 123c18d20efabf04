#include "image/compose.hpp"
#include "base/vector_code.hpp"
#include <cstring>

namespace seedreel {

namespace {

SEEDREEL_VECTOR_CODE void lay_row_under(const Color* __restrict underlay, Color* __restrict pixels,
                                        int count) {
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    const auto word_at = [](const Color* pixel) {
        std::uint32_t word = 0;
        std::memcpy(&word, pixel, sizeof word);
        return word;
    };
    // Two channels at once, times a weight over 255.
    const auto scaled = [](std::uint32_t pair, std::uint32_t weight) {
        const std::uint32_t product = pair * weight + 0x00800080;
        return (product + (product >> 8U & even_bytes)) >> 8U & even_bytes;
    };
    // Rounding in the shaders can leave a colour just above its alpha.
    const auto saturated = [](std::uint32_t pair) {
        return (pair | (pair >> 8U & 0x00010001) * 255) & even_bytes;
    };
    for (int i = 0; i < count; ++i) {
        const std::uint32_t over = word_at(pixels + i);
        const std::uint32_t under = word_at(underlay + i);
        const std::uint32_t shown = scaled(under >> 24U, 255 - (over >> 24U));
        const auto sum = [&](unsigned shift) {
            return saturated((over >> shift & even_bytes) +
                             scaled((under | 0xff000000) >> shift & even_bytes, shown));
        };
        const std::uint32_t result = sum(0) | sum(8) << 8U;
        std::memcpy(static_cast<void*>(pixels + i), &result, sizeof result);
    }
}

} // namespace

void lay_under(Rect area, ImageView underlay, MutableImageView image) {
    for (int y = area.top; y < area.bottom; ++y) {
        lay_row_under(underlay.at(area.left, y), image.at(area.left, y), area.width());
    }
}

void fill(Rect area, Color color, MutableImageView image) {
    // Copying a row is quicker than filling one, since a Color is stored a byte at a time.
    std::fill_n(image.at(area.left, area.top), area.width(), color);
    for (int y = area.top + 1; y < area.bottom; ++y) {
        std::copy_n(image.at(area.left, area.top), area.width(), image.at(area.left, y));
    }
}

void copy(Rect area, ImageView from, MutableImageView to) {
    for (int y = area.top; y < area.bottom; ++y) {
        std::copy_n(from.at(area.left, y), area.width(), to.at(area.left, y));
    }
}

void unpremultiply(Rect area, MutableImageView image) {
    for (int y = area.top; y < area.bottom; ++y) {
        for (Color& pixel : std::span(image.at(area.left, y), static_cast<std::size_t>(area.width()))) {
            const int alpha = pixel.a;
            if (alpha == 0 || alpha == 255) {
                continue;
            }
            const auto straight = [alpha](int level) {
                return static_cast<std::uint8_t>(std::min((level * 255 + alpha / 2) / alpha, 255));
            };
            pixel = {straight(pixel.r), straight(pixel.g), straight(pixel.b), pixel.a};
        }
    }
}

} // namespace seedreel
