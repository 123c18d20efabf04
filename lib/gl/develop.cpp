#include "gl/develop.hpp"

#include "core/vector_code.hpp"

#include <bit>
#include <cstring>

namespace seedreel::gl {
namespace {

std::uint8_t* bytes(Color* pixels) { return reinterpret_cast<std::uint8_t*>(pixels); }
const std::uint8_t* bytes(const Color* pixels) { return reinterpret_cast<const std::uint8_t*>(pixels); }

/// Each pixel is the mean of a pair of samples from each half. Two channels are summed at once.
SEEDREEL_VECTOR_CODE void average(const std::uint32_t* __restrict first, const std::uint32_t* __restrict last,
                                  Color* __restrict pixels, std::size_t count) {
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    for (std::size_t i = 0; i < count; ++i) {
        std::uint32_t even = 0x00020002;
        std::uint32_t odd = even;
        for (const std::uint32_t sample : {first[2 * i], first[2 * i + 1], last[2 * i], last[2 * i + 1]}) {
            even += sample & even_bytes;
            odd += sample >> 8U & even_bytes;
        }
        const std::uint32_t mean = (even >> 2U & even_bytes) | (odd << 6U & ~even_bytes);
        std::memcpy(bytes(pixels + i), &mean, sizeof mean);
    }
}

void read_means(const Canvas& canvas, Rect area, Pixels pixels) {
    // In strips that stay in the processor's cache.
    constexpr int strip_pixels = 8192;
    thread_local std::vector<std::uint32_t> samples(std::size_t{4} * strip_pixels);
    const std::array halves{samples.data(), samples.data() + samples.size() / 2};
    const int width = area.width();
    const int rows = strip_pixels / width;
    for (int top = area.top; top < area.bottom; top += rows) {
        const Rect strip{area.left, top, area.right, std::min(top + rows, area.bottom)};
        canvas.read(0, strip, halves[0], width);
        canvas.read(1, strip, halves[1], width);
        for (int y = top; y < strip.bottom; ++y) {
            const std::ptrdiff_t start = std::ptrdiff_t{2} * (y - top) * width;
            average(halves[0] + start, halves[1] + start, pixels.row(y - area.top),
                    static_cast<std::size_t>(width));
        }
    }
}

/// The halves of the canvas are the even rows and the odd ones.
void read_pixels(const Canvas& canvas, Rect area, Pixels pixels) {
    for (int half = 0; half < 2; ++half) {
        const Rect pairs{area.left / 2, area.top / 2, area.right / 2, (area.bottom + 1 - half) / 2};
        if (pairs.height() == 0) {
            return;
        }
        canvas.read(half, pairs, pixels.row(half), pixels.stride);
        if (area.right % 2 == 1) {
            std::vector<std::array<Color, 2>> column(static_cast<std::size_t>(pairs.height()));
            canvas.read(half, {pairs.right, pairs.top, pairs.right + 1, pairs.bottom}, column.data(), 1);
            for (std::size_t row = 0; row < column.size(); ++row) {
                pixels.row(2 * static_cast<int>(row) + half)[area.width() - 1] = column[row][0];
            }
        }
    }
}

/// `cover` has one value for each byte.
SEEDREEL_VECTOR_CODE void cover_row(const std::uint8_t* in, const std::uint8_t* background,
                                    const std::uint16_t* cover, std::uint8_t* out, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = static_cast<std::uint8_t>(
            static_cast<std::uint16_t>(in[i] * (256 - cover[i]) + background[i] * cover[i] + 128) >> 8);
    }
}

void veil_pixels(const DrawList& list, const Image& picture, Rect area, Pixels pixels) {
    const Veil& veil = list.veil;
    const auto width = static_cast<std::size_t>(area.width());
    if (veil.cover.empty()) {
        for (int y = area.top; y < area.bottom; ++y) {
            std::copy_n(picture.at(area.left, y), width, pixels.row(y - area.top));
        }
        return;
    }
    const std::vector<Color> background(width, list.background);
    std::vector<std::uint16_t> cover(width * sizeof(Color));
    for (int y = area.top; y < area.bottom; ++y) {
        if (y == area.top || veil.square_at(y, list.size) != veil.square_at(y - 1, list.size)) {
            const auto row = veil.cover.begin() + std::ptrdiff_t{veil.square_at(y, list.size)} * veil.columns;
            for (int x = area.left; x < area.right; ++x) {
                std::fill_n(cover.begin() + std::ptrdiff_t{x - area.left} * 4, 4,
                            row[veil.square_at(x, list.size)]);
            }
        }
        cover_row(bytes(picture.at(area.left, y)), bytes(background.data()), cover.data(),
                  bytes(pixels.row(y - area.top)), cover.size());
    }
}

} // namespace

void resolve(const Canvas& canvas, Rect tile, Rect area, const Print& print) {
    const auto read = canvas.format().sampling == pixel_centres ? read_pixels : read_means;
    print.put(area,
              [&](Rect part, Pixels pixels) { read(canvas, part.moved(-tile.left, -tile.top), pixels); });
}

void fill(Rect area, Color color, const Print& print) {
    print.put(area, [color](Rect part, Pixels pixels) {
        std::fill_n(pixels.first, part.width(), color);
        for (int y = 1; y < part.height(); ++y) {
            std::copy_n(pixels.first, part.width(), pixels.row(y));
        }
    });
}

void apply_veil(const DrawList& list, const Image& picture, Rect area, const Print& print) {
    print.put(area, [&](Rect part, Pixels pixels) { veil_pixels(list, picture, part, pixels); });
}

void unpremultiply(Rect area, Image& image) {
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

} // namespace seedreel::gl
