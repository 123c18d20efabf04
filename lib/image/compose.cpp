#include "image/compose.hpp"

namespace seedreel {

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
