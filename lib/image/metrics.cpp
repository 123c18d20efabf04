#include "image/metrics.hpp"

#include "base/hash.hpp"

#include <cstdlib>

namespace seedreel {

std::string pixel_hash(ImageView image) { return hash_hex(hash_items(image.pixels())); }

double contrast_with(Color background, ImageView image) {
    std::int64_t sum = 0;
    for (const Color pixel : image.pixels()) {
        sum += background == transparent
                   ? pixel.a
                   : std::max({std::abs(pixel.r - background.r), std::abs(pixel.g - background.g),
                               std::abs(pixel.b - background.b)});
    }
    return static_cast<double>(sum) / (255 * static_cast<double>(image.size().area()));
}

} // namespace seedreel
