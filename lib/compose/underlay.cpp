#include "compose/underlay.hpp"

#include "base/vector_code.hpp"

#include <bit>
#include <cstring>

namespace seedreel {
namespace {

SEEDREEL_VECTOR_CODE void lay_row_under(const Color* __restrict underlay, Premultiplied* __restrict pixels,
                                        int count) {
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    const auto word_at = [](const void* pixel) {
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

Color unmultiplied(Premultiplied pixel) {
    const int alpha = pixel.a;
    if (alpha == 0 || alpha == 255) {
        return std::bit_cast<Color>(pixel);
    }
    const auto straight = [alpha](int level) {
        return static_cast<std::uint8_t>(std::min((level * 255 + alpha / 2) / alpha, 255));
    };
    return {straight(pixel.r), straight(pixel.g), straight(pixel.b), pixel.a};
}

} // namespace

Plate<Color> Underlay::operator()(const Plate<Premultiplied>& picture,
                                  const std::optional<Plate<Color>>& underlay, bool is_opaque) {
    if (is_opaque && !underlay) {
        return output_.bypassed(
            {{reinterpret_cast<const Color*>(picture.image.at(0, 0)), picture.size()}, picture.damage});
    }
    const Damage damage =
        underlay ? joined(picture.size(), picture.damage, underlay->damage) : picture.damage;
    std::vector<Premultiplied> row;
    return output_.repainted(
        {underlay.has_value(), is_opaque}, picture.size(), damage, [&](Rect area, MutableImageView result) {
            for (int y = area.top; y < area.bottom; ++y) {
                row.assign(picture.image.at(area.left, y), picture.image.at(area.right, y));
                if (underlay) {
                    lay_row_under(underlay->image.at(area.left, y), row.data(), area.width());
                }
                if (is_opaque) {
                    std::memcpy(static_cast<void*>(result.at(area.left, y)), row.data(),
                                std::span(row).size_bytes());
                } else {
                    std::ranges::transform(row, result.at(area.left, y), unmultiplied);
                }
            }
        });
}

} // namespace seedreel
