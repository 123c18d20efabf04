#include "core/image/sprite.hpp"

#include "core/base/float_math.hpp"
#include "core/base/vector_code.hpp"

#include <bit>
#include <cstring>

namespace seedreel {
namespace {

/// The filter taps for one output pixel along one axis: the index of the first source pixel, and the weights.
struct Taps {
    int first = 0;
    std::vector<float> weights;
};

double catmull_rom(double x) {
    x = std::abs(x);
    if (x >= 2) {
        return 0;
    }
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
}

/// Returns the Catmull-Rom taps for one output pixel along one axis. The source has `count` pixels, and is
/// stretched over `length` output pixels from `start`.
Taps taps_for(int pixel, double start, double length, int count, int oversampling) {
    const double step = count / length;
    const double centre = std::clamp((pixel + 0.5 - start) * step - 0.5, 0.0, count - 1.0);
    const double width = std::clamp<double>(step * oversampling, 1, count);
    Taps taps{std::max(floor_to_int(centre - 2 * width) + 1, 0), {}};
    float sum = 0;
    for (int i = taps.first; i < std::min(ceil_to_int(centre + 2 * width), count); ++i) {
        sum += taps.weights.emplace_back(static_cast<float>(catmull_rom((i - centre) / width)));
    }
    for (float& weight : taps.weights) {
        weight /= sum;
    }
    return taps;
}

SEEDREEL_VECTOR_CODE void add_weighted(const Color* __restrict pixels, float weight, std::span<Rgba> sums) {
    for (std::size_t x = 0; x < sums.size(); ++x) {
        sums[x] += premultiplied(pixels[x]) * weight;
    }
}

/// Composites a row of pixels over a row of opaque ones, with an `opacity` from 0 to 256. It blends two
/// channels at once in each 32-bit word.
SEEDREEL_VECTOR_CODE void lay_over_opaque(const Color* __restrict top, std::uint32_t opacity,
                                          Color* __restrict bottom, std::size_t count) {
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    for (std::size_t i = 0; i < count; ++i) {
        std::uint32_t over = 0;
        std::uint32_t under = 0;
        std::memcpy(&over, top + i, sizeof over);
        std::memcpy(&under, bottom + i, sizeof under);
        const std::uint32_t weight = (((over >> 24U) + (over >> 31U)) * opacity + 128) >> 8U;
        const auto mix = [&](unsigned shift) {
            return (over >> shift & even_bytes) * weight + (under >> shift & even_bytes) * (256 - weight) +
                   0x00800080;
        };
        const std::uint32_t result = (mix(0) >> 8U & even_bytes) | (mix(8) & ~even_bytes) | 0xff000000;
        std::memcpy(static_cast<void*>(bottom + i), &result, sizeof result);
    }
}

SEEDREEL_VECTOR_CODE bool is_opaque(const Color* pixels, std::size_t count) {
    std::uint32_t all = UINT32_MAX;
    for (std::size_t i = 0; i < count; ++i) {
        std::uint32_t word = 0;
        std::memcpy(&word, pixels + i, sizeof word);
        all &= word;
    }
    return all >> 24U == 255;
}

SEEDREEL_VECTOR_CODE void tint(std::span<const float> coverage, Color color, Color* __restrict pixels) {
    const auto opaque = static_cast<float>(color.a);
    const std::uint32_t clear = std::bit_cast<std::uint32_t>(color) & 0xffffffU;
    for (std::size_t i = 0; i < coverage.size(); ++i) {
        const std::uint32_t pixel = clear | nearest_byte(opaque * coverage[i]) << 24U;
        std::memcpy(static_cast<void*>(pixels + i), &pixel, sizeof pixel);
    }
}

} // namespace

Sprite tinted(const ImageOf<float>& coverage, Color color) {
    Sprite sprite(coverage.area());
    tint(coverage.pixels(), color, sprite.pixels().data());
    return sprite;
}

Sprite resampled(ImageView image, Bounds bounds, Rect clip, int oversampling) {
    Sprite sprite(bounds.size.x > 0 && bounds.size.y > 0 ? bounds.pixels_in(clip) : Rect{});
    const Rect area = sprite.area();
    std::vector<Taps> columns;
    for (int x = area.left; x < area.right; ++x) {
        columns.push_back(taps_for(x, bounds.corner.x, bounds.size.x, image.size().width, oversampling));
    }
    std::vector<Rgba> row;
    for (int y = area.top; y < area.bottom; ++y) {
        const int left = columns.front().first;
        row.assign(static_cast<std::size_t>(columns.back().first - left) + columns.back().weights.size(),
                   Rgba{});
        const Taps rows = taps_for(y, bounds.corner.y, bounds.size.y, image.size().height, oversampling);
        for (int source = rows.first; const float weight : rows.weights) {
            add_weighted(image.at(left, source++), weight, row);
        }
        for (int x = area.left; const Taps& taps : columns) {
            Rgba sum{};
            for (const Rgba* source = row.data() + (taps.first - left); const float weight : taps.weights) {
                sum += *source++ * weight;
            }
            *sprite.at(x, y) =
                straight(sum * (static_cast<float>(bounds.coverage(x, y)) / std::max(sum[3], 1.0F)));
            ++x;
        }
    }
    return sprite;
}

void lay_over(std::span<const Color> top, int opacity, Color* bottom) {
    if (is_opaque(bottom, top.size())) {
        lay_over_opaque(top.data(), static_cast<std::uint32_t>(opacity), bottom, top.size());
        return;
    }
    for (const Color pixel : top) {
        if (pixel.a == 255 && opacity == 256) {
            *bottom = pixel;
        } else if (pixel.a > 0) {
            const Rgba over = premultiplied(pixel) * (static_cast<float>(opacity) / 256);
            *bottom = straight(over + premultiplied(*bottom) * (1 - over[3]));
        }
        ++bottom;
    }
}

void lay_over(const Sprite& sprite, double opacity, MutableImageView image, Rect clip) {
    const Rect area = sprite.area().within(Rect::of(image.size())).within(clip);
    for (int y = area.top; y < area.bottom && !area.empty(); ++y) {
        lay_over({sprite.at(area.left, y), sprite.at(area.right, y)}, round_to_int(256 * opacity),
                 image.at(area.left, y));
    }
}

void lay_over(const Sprite& top, Sprite& bottom, double opacity) {
    const Rect area = top.area().within(bottom.area());
    for (int y = area.top; y < area.bottom && !area.empty(); ++y) {
        lay_over({top.at(area.left, y), top.at(area.right, y)}, round_to_int(256 * opacity),
                 bottom.at(area.left, y));
    }
}

Sprite stacked(Sprite bottom, Sprite top, double opacity) {
    if (bottom.area().empty() && opacity == 1) {
        return top;
    }
    if (const Rect old_area = bottom.area(), both = old_area.joined(top.area()); both != old_area) {
        Sprite larger(both);
        for (int y = old_area.top; y < old_area.bottom; ++y) {
            std::copy_n(bottom.at(old_area.left, y), old_area.width(), larger.at(old_area.left, y));
        }
        bottom = std::move(larger);
    }
    lay_over(top, bottom, opacity);
    return bottom;
}

} // namespace seedreel
