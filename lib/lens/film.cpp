#include "lens/film.hpp"

#include "base/float_math.hpp"
#include "image/dither.hpp"

#include <cstring>

namespace seedreel {
namespace {

/// From -1 to 1, and most often near 0.
SEEDREEL_INLINE float grain_at(int x, int y) {
    std::uint32_t bits =
        static_cast<std::uint32_t>(x) * 0x9e3779b1U ^ static_cast<std::uint32_t>(y) * 0x85ebca77U;
    bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13U) * 0x297a2d39U;
    return static_cast<float>(static_cast<std::int32_t>((bits >> 24U) + (bits >> 16U & 255U)) - 255) *
           (1.0F / 255);
}

SEEDREEL_VECTOR_CODE void finish_row(float vignette, float dither, Size frame, int left, int y,
                                     std::span<const Color> pixels, Color* __restrict results) {
    const float across = 2 / static_cast<float>(frame.width);
    const float down = squared((static_cast<float>(y) + 0.5F) * 2 / static_cast<float>(frame.height) - 1);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const int x = left + static_cast<int>(i);
        // 0 in the middle, and 1 in a corner.
        const float outward = 0.5F * (squared((static_cast<float>(x) + 0.5F) * across - 1) + down);
        const float kept = 1 - vignette * outward * (0.3F + outward * (1.1F - 0.6F * outward));
        // An encoder drops grain that is finer than two pixels, or fainter than a level or two.
        const float grain = dither > 0 ? 3 * dither * grain_at(x / 2, y / 2) : 0;
        const float added = 0.5F + 0.98F * dither_at(x, y) + grain;
        std::uint32_t word = 0;
        std::memcpy(&word, &pixels[i], sizeof word);
        const auto channel = [&](unsigned shift) {
            const float level =
                static_cast<float>(static_cast<std::int32_t>(word >> shift & 255U)) * kept + added;
            return static_cast<std::uint32_t>(static_cast<int>(least(greatest(level, 0), 255))) << shift;
        };
        word = word >> 24U != 0 ? channel(0) | channel(8) | channel(16) | (word & 0xff000000U) : word;
        std::memcpy(static_cast<void*>(results + i), &word, sizeof word);
    }
}

} // namespace

Plate<Color> Film::operator()(const Plate<Color>& picture, double vignette, double dither) {
    if (vignette <= 0 && dither <= 0) {
        return output_.bypassed(picture);
    }
    return output_.repainted(
        {vignette, dither}, picture.size(), picture.damage, [&](Rect area, MutableImageView result) {
            for (int y = area.top; y < area.bottom; ++y) {
                finish_row(static_cast<float>(vignette), static_cast<float>(dither), picture.size(),
                           area.left, y, picture.image.row(y, area), result.at(area.left, y));
            }
        });
}

} // namespace seedreel
