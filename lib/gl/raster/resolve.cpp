#include "gl/raster/resolve.hpp"

#include "base/vector_code.hpp"

#include <bit>
#include <cstring>

namespace seedreel::gl {
namespace {

/// Part of an image, from its top left pixel.
struct Pixels {
    Premultiplied* first;
    int stride;

    [[nodiscard]] Premultiplied* row(int y) const { return first + std::ptrdiff_t{y} * stride; }
};

/// Each pixel is the mean of a pair of samples from each half. Two channels are summed at once.
SEEDREEL_VECTOR_CODE void average(const std::uint32_t* __restrict first, const std::uint32_t* __restrict last,
                                  Premultiplied* __restrict pixels, std::size_t count) {
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    for (std::size_t i = 0; i < count; ++i) {
        std::uint32_t even = 0x00020002;
        std::uint32_t odd = even;
        for (const std::uint32_t sample : {first[2 * i], first[2 * i + 1], last[2 * i], last[2 * i + 1]}) {
            even += sample & even_bytes;
            odd += sample >> 8U & even_bytes;
        }
        const std::uint32_t mean = (even >> 2U & even_bytes) | (odd << 6U & ~even_bytes);
        std::memcpy(static_cast<void*>(pixels + i), &mean, sizeof mean);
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
            std::vector<std::array<Premultiplied, 2>> column(static_cast<std::size_t>(pairs.height()));
            canvas.read(half, {pairs.right, pairs.top, pairs.right + 1, pairs.bottom}, column.data(), 1);
            for (std::size_t row = 0; row < column.size(); ++row) {
                std::memcpy(
                    static_cast<void*>(pixels.row(2 * static_cast<int>(row) + half) + area.width() - 1),
                    column[row].data(), sizeof(Premultiplied));
            }
        }
    }
}

} // namespace

void resolve(const Canvas& canvas, Rect tile, Rect area, void* corner, int stride) {
    const auto read = canvas.format().sampling == pixel_centres ? read_pixels : read_means;
    read(canvas, area.moved(-tile.left, -tile.top), {static_cast<Premultiplied*>(corner), stride});
}

} // namespace seedreel::gl
