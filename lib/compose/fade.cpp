#include "compose/fade.hpp"

#include "base/vector_code.hpp"

namespace seedreel {
namespace {

/// `amounts` has one value for each byte.
SEEDREEL_VECTOR_CODE void fade_row(const Premultiplied* pixels, const Color* background,
                                   const std::uint16_t* amounts, Premultiplied* result, std::size_t bytes) {
    const auto* from = reinterpret_cast<const std::uint8_t*>(pixels);
    const auto* to = reinterpret_cast<const std::uint8_t*>(background);
    auto* out = reinterpret_cast<std::uint8_t*>(result);
    for (std::size_t i = 0; i < bytes; ++i) {
        out[i] = static_cast<std::uint8_t>(
            static_cast<std::uint16_t>(from[i] * (256 - amounts[i]) + to[i] * amounts[i] + 128) >> 8);
    }
}

void copy_faded(const FadeMask& mask, Color color, Rect area, ImageSpan<const Premultiplied> picture,
                ImageSpan<Premultiplied> result) {
    const std::vector<Color> background(static_cast<std::size_t>(area.width()), color);
    std::vector<std::uint16_t> amounts(background.size() * sizeof(Color));
    for (int y = area.top; y < area.bottom; ++y) {
        if (y == area.top || mask.square_at(y, picture.size()) != mask.square_at(y - 1, picture.size())) {
            const auto row =
                mask.amounts.begin() + std::ptrdiff_t{mask.square_at(y, picture.size())} * mask.columns;
            for (int x = area.left; x < area.right; ++x) {
                std::fill_n(amounts.begin() + std::ptrdiff_t{x - area.left} * 4, 4,
                            row[mask.square_at(x, picture.size())]);
            }
        }
        fade_row(picture.at(area.left, y), background.data(), amounts.data(), result.at(area.left, y),
                 amounts.size());
    }
}

} // namespace

Plate<Premultiplied> Fade::operator()(const Plate<Premultiplied>& picture, const FadeMask& mask,
                                      Color background) {
    if (mask.amounts.empty()) {
        return output_.bypassed(picture);
    }
    return output_.repainted({mask, background}, picture.size(), picture.damage, [&](Rect area, auto result) {
        copy_faded(mask, background, area, picture.image, result);
    });
}

} // namespace seedreel
