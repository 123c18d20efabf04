#include "image/metrics.hpp"

#include "base/hash.hpp"

#include <cstdlib>
#include <numeric>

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
    const Size size = image.size();
    // The columns that have shown no edge so far. Going row by row, most pictures are settled early.
    std::vector<int> plain(static_cast<std::size_t>(size.width));
    std::iota(plain.begin(), plain.end(), 0);
    const auto is_busy = [&] { return (size.width - std::ssize(plain)) * 5 >= size.width; };
    for (int y = 1; y < size.height && !is_busy(); ++y) {
        std::erase_if(plain, [&](int x) {
            return std::abs(levels_from(background, *image.at(x, y)) -
                            levels_from(background, *image.at(x, y - 1))) >= least_step;
        });
    }
    return !is_busy();
}

double contrast_with(Color background, ImageView image) {
    std::int64_t sum = 0;
    for (const Color pixel : image.pixels()) {
        sum += levels_from(background, pixel);
    }
    return static_cast<double>(sum) / (255 * static_cast<double>(image.size().area()));
}

} // namespace seedreel
