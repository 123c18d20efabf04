#include "gl/canvas.hpp"

#include "core/error.hpp"

#include <fmt/core.h>

namespace seedreel::gl {
namespace {

Handle attach_texture(GLenum attachment, GLenum format, Size size) {
    Handle texture(GenTextures, DeleteTextures);
    BindTexture(GL_TEXTURE_2D, texture.name());
    TexStorage2D(GL_TEXTURE_2D, 1, format, size.width, size.height);
    FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.name(), 0);
    return texture;
}

void clear_texture(const Handle& texture, Rect area, GLenum format, GLenum type, const void* value) {
    ClearTexSubImage(texture.name(), 0, area.left, area.top, 0, area.width(), area.height(), 1, format, type,
                     value);
}

void copy_texture(const Handle& from, const Handle& to, Rect area, int from_left) {
    CopyImageSubData(from.name(), GL_TEXTURE_2D, 0, from_left, area.top, 0, to.name(), GL_TEXTURE_2D, 0,
                     area.left, area.top, 0, area.width(), area.height(), 1);
}

} // namespace

Canvas::Canvas(const Format& format) : format_(format) {
    for (int sample = 0; sample < format.samples; ++sample) {
        Handle framebuffer(GenFramebuffers, DeleteFramebuffers);
        BindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
        layers_.push_back(
            {std::move(framebuffer), attach_texture(GL_COLOR_ATTACHMENT0, GL_R32UI, format.size), {}});
        if (format.depth) {
            layers_.back().depth.emplace(
                attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, format.size));
        }
        if (GetError() != GL_NO_ERROR || CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            throw MachineError(fmt::format("out of memory for a drawing surface of {}x{}", format.size.width,
                                           format.size.height));
        }
    }
}

void Canvas::bind(int sample) const {
    BindFramebuffer(GL_FRAMEBUFFER, layers_[static_cast<std::size_t>(sample)].framebuffer.name());
}

void Canvas::clear(Rect area, Color color) const {
    constexpr float farthest = 0;
    for (const Layer& layer : layers_) {
        clear_texture(layer.color, area, GL_RED_INTEGER, GL_UNSIGNED_INT, &color);
        if (layer.depth) {
            clear_texture(*layer.depth, area, GL_DEPTH_COMPONENT, GL_FLOAT, &farthest);
        }
    }
}

void Canvas::copy(Rect area, const Canvas& from, int from_left) const {
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        const Layer& source = from.layers_[i];
        const Layer& target = layers_[i];
        copy_texture(source.color, target.color, area, from_left);
        if (source.depth && target.depth) {
            copy_texture(*source.depth, *target.depth, area, from_left);
        }
    }
}

void Canvas::read(int sample, Rect area, Color* pixels, int stride) const {
    bind(sample);
    PixelStorei(GL_PACK_ROW_LENGTH, stride);
    ReadPixels(area.left, area.top, area.width(), area.height(), GL_RED_INTEGER, GL_UNSIGNED_INT, pixels);
}

} // namespace seedreel::gl
