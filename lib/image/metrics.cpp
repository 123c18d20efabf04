#include "image/metrics.hpp"

#include "base/hash.hpp"

#include <cstdlib>

namespace seedreel {

std::string pixel_hash(ImageView image) { return hash_hex(hash_items(image.pixels())); }

namespace {

int levels_from(Color background, Color pixel) {
    return background == transparent
               ? pixel.a
               : std::max({std::abs(pixel.r - background.r), std::abs(pixel.g - background.g),
                           std::abs(pixel.b - background.b)});
}

} // namespace

bool is_all_but_empty(Color background, ImageView image) {
    // More than a vignette or a gradient changes from one pixel to the next.
    constexpr int least_step = 8;
    int busy_columns = 0;
    for (int x = 0; x < image.size().width; ++x) {
        int y = 1;
        while (y < image.size().height &&
               std::abs(levels_from(background, *image.at(x, y)) -
                        levels_from(background, *image.at(x, y - 1))) < least_step) {
            ++y;
        }
        busy_columns += y < image.size().height ? 1 : 0;
    }
    return busy_columns * 5 < image.size().width;
}

double contrast_with(Color background, ImageView image) {
    std::int64_t sum = 0;
    for (const Color pixel : image.pixels()) {
        sum += levels_from(background, pixel);
    }
    return static_cast<double>(sum) / (255 * static_cast<double>(image.size().area()));
}

} // namespace seedreel
