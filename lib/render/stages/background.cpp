#include "render/stages/background.hpp"

#include "core/base/vector_code.hpp"

#include <bit>
#include <cstring>

namespace seedreel {
namespace {

/// Blends a row of pixels towards `background`. `amounts` has one weight for each byte of the row, from 0 (no
/// fade) to 256 (background only).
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
    return output_.repainted({mask, background}, picture.size(), picture.dirty, [&](Rect area, auto result) {
        copy_faded(mask, background, area, picture.image, result);
    });
}

namespace {

SEEDREEL_VECTOR_CODE void lay_row_under(const Color* __restrict underlay, Premultiplied* __restrict pixels,
                                        int count) {
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    const auto word_at = [](const void* pixel) {
        std::uint32_t word = 0;
        std::memcpy(&word, pixel, sizeof word);
        return word;
    };
    // This multiplies two packed 8-bit channels by `weight` / 255 at once.
    const auto scaled = [](std::uint32_t pair, std::uint32_t weight) {
        const std::uint32_t product = pair * weight + 0x00800080;
        return (product + (product >> 8U & even_bytes)) >> 8U & even_bytes;
    };
    // Sums are clamped to 255, because rounding in the shaders can leave a colour just above its alpha.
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
            {{reinterpret_cast<const Color*>(picture.image.at(0, 0)), picture.size()}, picture.dirty});
    }
    const DirtyRegion dirty =
        underlay ? joined(picture.size(), picture.dirty, underlay->dirty) : picture.dirty;
    std::vector<Premultiplied> row;
    return output_.repainted(
        {underlay.has_value(), is_opaque}, picture.size(), dirty, [&](Rect area, MutableImageView result) {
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

namespace {

LinearRgba as_linear(Color color) {
    const float alpha = static_cast<float>(color.a) / 255;
    return {light_for(color) * alpha, alpha};
}

/// Replaces a linear colour with its square root, and keeps it premultiplied. Everywhere else, fades, fog and
/// shadows are blended in gamma-encoded levels. Square roots are close to those levels, so blending them
/// looks the same.
LinearRgba to_roots(LinearRgba light) { return {roots(light.color * light.alpha), light.alpha}; }
/// Undoes `to_roots`: returns the premultiplied linear colour whose square root was taken.
LinearRgba from_roots(LinearRgba rooted) {
    return {rooted.color * rooted.color * (1 / greatest(rooted.alpha, 1e-6F)), rooted.alpha};
}

LinearRgba weighed_sum(LinearRgba a, float of_a, LinearRgba b, float of_b) {
    return {a.color * of_a + b.color * of_b, a.alpha * of_a + b.alpha * of_b};
}

} // namespace

Plate<LinearRgba> LinearUnderlay::operator()(const Plate<LinearRgba>& picture, const FadeMask& mask,
                                             Color background, const std::optional<Plate<Color>>& underlay) {
    if (mask.amounts.empty() && !underlay) {
        return output_.bypassed(picture);
    }
    const Size size = picture.size();
    const LinearRgba faded_to = to_roots(as_linear(background));
    const auto pixel_at = [&](int x, int y) {
        LinearRgba rooted = to_roots(*picture.image.at(x, y));
        if (!mask.amounts.empty()) {
            const int square = mask.square_at(y, size) * mask.columns + mask.square_at(x, size);
            const float amount = static_cast<float>(mask.amounts[static_cast<std::size_t>(square)]) / 256;
            rooted = weighed_sum(rooted, 1 - amount, faded_to, amount);
        }
        return from_roots(underlay ? weighed_sum(rooted, 1, to_roots(as_linear(*underlay->image.at(x, y))),
                                                 1 - rooted.alpha)
                                   : rooted);
    };
    return output_.repainted(
        {mask, background}, size, underlay ? joined(size, picture.dirty, underlay->dirty) : picture.dirty,
        [&](Rect area, ImageSpan<LinearRgba> result) { compute(area, result, pixel_at); });
}

Plate<LinearRgba> LinearUnderlay::operator()(const Plate<Color>& picture) {
    return output_.repainted({}, picture.size(), picture.dirty, [&](Rect area, ImageSpan<LinearRgba> result) {
        compute(area, result, [&](int x, int y) { return as_linear(*picture.image.at(x, y)); });
    });
}

BackgroundStages::BackgroundStages(const Scene& scene, Size size)
    : is_opaque_(!scene.is_transparent()), back_layers_(scene.settings, LayerStack::Side::behind, size) {}

template <class Pixel>
Plate<Pixel> BackgroundStages::composite(const Drawing& drawing, const FrameTime& time) {
    const auto behind = drawing.sky ? std::optional(back_layers_(*drawing.sky, time)) : std::nullopt;
    const auto colors = [&] {
        const auto* drawn = std::get_if<Plate<Premultiplied>>(&drawing.picture);
        return drawn != nullptr
                   ? underlay_(fade_(*drawn, drawing.fade, drawing.background), behind, is_opaque_)
                   : std::get<Plate<Color>>(drawing.picture);
    };
    if constexpr (std::is_same_v<Pixel, LinearRgba>) {
        const auto* light = std::get_if<Plate<LinearRgba>>(&drawing.picture);
        return light != nullptr ? linear_underlay_(*light, drawing.fade, drawing.background, behind)
                                : linear_underlay_(colors());
    } else {
        return colors();
    }
}

template Plate<Color> BackgroundStages::composite(const Drawing&, const FrameTime&);
template Plate<LinearRgba> BackgroundStages::composite(const Drawing&, const FrameTime&);

std::size_t BackgroundStages::bytes_per_pixel(const Scene& scene) {
    const Settings& settings = scene.settings;
    return Fade::bytes_per_pixel + bytes_if(settings.has_layers_behind(), LayerStack::bytes_per_pixel) +
           bytes_if(settings.has_layers_behind() || scene.is_transparent(), Underlay::bytes_per_pixel) +
           bytes_if(settings.lens.highlights, sizeof(LinearRgba) + LinearUnderlay::bytes_per_pixel);
}

} // namespace seedreel
