#include "draw/gl/raster/canvas.hpp"

#include "core/base/error.hpp"
#include "core/base/vector_code.hpp"

#include <bit>
#include <cstring>
#include <fmt/format.h>

namespace seedreel::gl {

namespace {

/// Returns the clear value for one of a canvas's textures: `color` for a colour texture, and 0, which means
/// no surface, for a depth texture.
std::array<GLuint, 4> blank(std::size_t texture, Color color) {
    const GLuint value = texture < 2 ? std::bit_cast<GLuint>(color) : 0;
    return {value, value, value, value};
}

} // namespace

Canvas::Canvas(const Format& format) : format_(format), framebuffer_(GenFramebuffers, DeleteFramebuffers) {
    constexpr std::array<GLenum, 4> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                                GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};
    const Size size = format.sampling.texels(Rect::of(format.size)).size();
    bind();
    for (const GLenum attachment : std::span(attachments).first(format.depth ? 4 : 2)) {
        const GLuint texture = textures_.emplace_back(GenTextures, DeleteTextures).name();
        BindTexture(GL_TEXTURE_2D, texture);
        TexStorage2D(GL_TEXTURE_2D, 1, GL_RG32UI, size.width, size.height);
        FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    }
    DrawBuffers(static_cast<GLsizei>(textures_.size()), attachments.data());
    if (GetError() != GL_NO_ERROR || CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw MachineError(fmt::format("out of memory for a drawing surface of {}x{}", format.size.width,
                                       format.size.height));
    }
}

void Canvas::bind() const { BindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name()); }

/// Clears the whole canvas. This is faster than clearing an area, because llvmpipe clears each of its bins
/// just before it draws there, while the bin is in the cache.
void Canvas::clear(Color color) const {
    bind();
    for (std::size_t i = 0; i < textures_.size(); ++i) {
        ClearBufferuiv(GL_COLOR, static_cast<GLint>(i), blank(i, color).data());
    }
}

void Canvas::clear(Rect area, Color color) const {
    area = format_.sampling.texels(area);
    for (std::size_t i = 0; i < textures_.size(); ++i) {
        ClearTexSubImage(textures_[i].name(), 0, area.left, area.top, 0, area.width(), area.height(), 1,
                         GL_RG_INTEGER, GL_UNSIGNED_INT, blank(i, color).data());
    }
}

void Canvas::copy(Rect area, const Canvas& from, int left, int top) const {
    const int pitch = format_.sampling.pitch;
    area = format_.sampling.texels(area);
    for (std::size_t i = 0; i < textures_.size(); ++i) {
        CopyImageSubData(from.textures_[i].name(), GL_TEXTURE_2D, 0, left / pitch, top / pitch, 0,
                         textures_[i].name(), GL_TEXTURE_2D, 0, area.left, area.top, 0, area.width(),
                         area.height(), 1);
    }
}

void Canvas::read(int half, Rect texels, void* pairs, int stride) const {
    bind();
    ReadBuffer(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(half));
    PixelStorei(GL_PACK_ROW_LENGTH, stride);
    ReadPixels(texels.left, texels.top, texels.width(), texels.height(), GL_RG_INTEGER, GL_UNSIGNED_INT,
               pairs);
}

namespace {

/// A view of part of an image: a pointer to its top left pixel, and the row length in pixels.
struct Pixels {
    Premultiplied* first;
    int stride;

    [[nodiscard]] Premultiplied* row(int y) const { return first + std::ptrdiff_t{y} * stride; }
};

/// Writes each pixel as the mean of its four samples, of which two are in `first` and two in `last`. Each
/// addition sums two channels at once.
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
    // The area is read in strips that are small enough to stay in the processor's cache.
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

/// Reads an area of a canvas that has one sample for each pixel. The canvas's first half holds the even rows,
/// and its second half holds the odd rows.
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
