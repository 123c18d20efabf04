#include "gl/raster/canvas.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <bit>

namespace seedreel::gl {

namespace {

/// What a cleared texture holds: the colour, or the depth of nothing.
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

/// Quicker than clearing an area: llvmpipe clears each of its bins just before drawing there, in the cache.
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

} // namespace seedreel::gl
