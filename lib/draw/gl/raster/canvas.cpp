#include "draw/gl/raster/canvas.hpp"

#include "core/base/error.hpp"

#include <bit>
#include <cstring>
#include <fmt/format.h>

namespace seedreel::gl {

namespace {

/// Returns the format in which the texels of one of a canvas's textures are read and written.
GLenum transfer_format(std::size_t texture) { return texture < 2 ? GL_RG_INTEGER : GL_RED_INTEGER; }

std::array<GLuint, 4> blank(Color color) {
    const auto value = std::bit_cast<GLuint>(color);
    return {value, value, value, value};
}

} // namespace

Canvas::Canvas(const Format& format) : format_(format), framebuffer_(GenFramebuffers, DeleteFramebuffers) {
    constexpr std::array<GLenum, 3> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                                GL_COLOR_ATTACHMENT2};
    const Size size = format.sampling.texels(Rect::of(format.size)).size();
    bind();
    for (const GLenum attachment : std::span(attachments).first(format.has_face_ids ? 3 : 2)) {
        const GLuint texture = textures_.emplace_back(GenTextures, DeleteTextures).name();
        BindTexture(GL_TEXTURE_2D, texture);
        TexStorage2D(GL_TEXTURE_2D, 1, textures_.size() <= 2 ? GL_RG32UI : GL_R32UI, size.width, size.height);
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
        ClearBufferuiv(GL_COLOR, static_cast<GLint>(i), blank(color).data());
    }
}

void Canvas::clear(Rect area, Color color) const {
    area = format_.sampling.texels(area);
    for (std::size_t i = 0; i < textures_.size(); ++i) {
        ClearTexSubImage(textures_[i].name(), 0, area.left, area.top, 0, area.width(), area.height(), 1,
                         transfer_format(i), GL_UNSIGNED_INT, blank(color).data());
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

void Canvas::read(std::size_t texture, Rect texels, void* words, int stride) const {
    bind();
    ReadBuffer(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(texture));
    PixelStorei(GL_PACK_ROW_LENGTH, stride);
    ReadPixels(texels.left, texels.top, texels.width(), texels.height(), transfer_format(texture),
               GL_UNSIGNED_INT, words);
}

void resolve(const Canvas& canvas, Rect tile, Rect area, void* corner, int stride) {
    area = area.moved(-tile.left, -tile.top);
    const auto row = [&](int y) { return static_cast<std::uint32_t*>(corner) + std::ptrdiff_t{y} * stride; };
    // The canvas's first half holds the even rows, and its second half holds the odd rows.
    for (int half = 0; half < std::min(area.height(), 2); ++half) {
        const auto texture = static_cast<std::size_t>(half);
        const Rect pairs{area.left / 2, area.top / 2, area.right / 2, (area.bottom + 1 - half) / 2};
        canvas.read(texture, pairs, row(half), stride);
        if (area.right % 2 == 0) {
            continue;
        }
        std::vector<std::array<std::uint32_t, 2>> column(static_cast<std::size_t>(pairs.height()));
        canvas.read(texture, {pairs.right, pairs.top, pairs.right + 1, pairs.bottom}, column.data(), 1);
        for (std::size_t y = 0; y < column.size(); ++y) {
            std::memcpy(row(2 * static_cast<int>(y) + half) + area.width() - 1, column[y].data(),
                        sizeof(std::uint32_t));
        }
    }
}

std::vector<Rect> parts_in(Rect tile, std::span<const Rect> areas) {
    // Starting to copy a row costs about as much as copying this many pixels.
    constexpr int row_cost = 64;
    std::vector<Rect> parts;
    std::size_t cost = 0;
    for (const Rect area : areas) {
        if (const Rect part = area.within(tile); !part.empty()) {
            parts.push_back(part);
            cost += Size{part.width() + row_cost, part.height()}.area();
        }
    }
    return cost < tile.size().area() ? parts : std::vector{tile};
}

} // namespace seedreel::gl
