#include "gl/develop.hpp"

#include "core/vector_code.hpp"

#include <array>
#include <cstring>

namespace seedreel::gl {
namespace {

std::uint8_t* bytes(Color* pixels) { return reinterpret_cast<std::uint8_t*>(pixels); }
const std::uint8_t* bytes(const Color* pixels) { return reinterpret_cast<const std::uint8_t*>(pixels); }

/// The four samples of each byte lie `stride` apart.
SEEDREEL_VECTOR_CODE void average(const std::uint8_t* samples, std::size_t stride, std::uint8_t* out,
                                  std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = static_cast<std::uint8_t>(
            (samples[i] + samples[i + stride] + samples[i + 2 * stride] + samples[i + 3 * stride] + 2) >> 2);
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

} // namespace

void resolve(const Canvas& canvas, Rect tile, Rect area, Image& image) {
    if (canvas.format().samples == 1) {
        canvas.read(0, area.moved(-tile.left, -tile.top), image.at(area.left, area.top), image.size().width);
        return;
    }
    // In strips that stay in the processor's cache.
    constexpr int strip_pixels = 4 * max_canvas_side;
    thread_local std::vector<Color> samples(std::size_t{4} * strip_pixels);
    const int width = area.width();
    const int rows = strip_pixels / width;
    for (int top = area.top; top < area.bottom; top += rows) {
        const Rect strip{area.left, top, area.right, std::min(top + rows, area.bottom)};
        for (int sample = 0; sample < 4; ++sample) {
            canvas.read(sample, strip.moved(-tile.left, -tile.top),
                        samples.data() + std::ptrdiff_t{sample} * strip_pixels, width);
        }
        for (int y = top; y < strip.bottom; ++y) {
            average(bytes(samples.data() + std::ptrdiff_t{y - top} * width), strip_pixels * sizeof(Color),
                    bytes(image.at(area.left, y)), static_cast<std::size_t>(width) * sizeof(Color));
        }
    }
}

void apply_veil(const DrawList& list, const Image& picture, Rect area, Image& image) {
    const Veil& veil = list.veil;
    const auto width = static_cast<std::size_t>(area.width());
    if (veil.cover.empty()) {
        for (int y = area.top; y < area.bottom && &picture != &image; ++y) {
            std::copy_n(picture.at(area.left, y), width, image.at(area.left, y));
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
                  bytes(image.at(area.left, y)), cover.size());
    }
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
