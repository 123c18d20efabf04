#pragma once

#include <GL/glcorearb.h>
#include <memory>
#include <string>

namespace seedreel::gl {

// clang-format off
#define SEEDREEL_GL_FUNCTIONS(X) \
    X(AttachShader, ATTACHSHADER) X(BindBuffer, BINDBUFFER) X(BindFramebuffer, BINDFRAMEBUFFER) \
    X(BindTexture, BINDTEXTURE) X(BindVertexArray, BINDVERTEXARRAY) X(BufferData, BUFFERDATA) \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS) X(ClearBufferuiv, CLEARBUFFERUIV) \
    X(ClearTexSubImage, CLEARTEXSUBIMAGE) X(CompileShader, COMPILESHADER) \
    X(CopyImageSubData, COPYIMAGESUBDATA) X(CreateProgram, CREATEPROGRAM) X(CreateShader, CREATESHADER) \
    X(DeleteBuffers, DELETEBUFFERS) X(DeleteFramebuffers, DELETEFRAMEBUFFERS) \
    X(DeleteProgram, DELETEPROGRAM) X(DeleteShader, DELETESHADER) X(DeleteTextures, DELETETEXTURES) \
    X(DeleteVertexArrays, DELETEVERTEXARRAYS) X(Disable, DISABLE) X(DrawBuffers, DRAWBUFFERS) \
    X(DrawElements, DRAWELEMENTS) X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) X(Flush, FLUSH) \
    X(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D) X(GenBuffers, GENBUFFERS) \
    X(GenFramebuffers, GENFRAMEBUFFERS) X(GenTextures, GENTEXTURES) X(GenVertexArrays, GENVERTEXARRAYS) \
    X(GetError, GETERROR) X(GetIntegerv, GETINTEGERV) X(GetProgramInfoLog, GETPROGRAMINFOLOG) \
    X(GetProgramiv, GETPROGRAMIV) X(GetShaderInfoLog, GETSHADERINFOLOG) X(GetString, GETSTRING) \
    X(GetStringi, GETSTRINGI) X(LinkProgram, LINKPROGRAM) X(PixelStorei, PIXELSTOREI) \
    X(ProvokingVertex, PROVOKINGVERTEX) X(ReadBuffer, READBUFFER) X(ReadPixels, READPIXELS) \
    X(ShaderSource, SHADERSOURCE) X(TexStorage2D, TEXSTORAGE2D) \
    X(DrawArrays, DRAWARRAYS) X(LineWidth, LINEWIDTH) \
    X(UseProgram, USEPROGRAM) \
    X(VertexAttribIPointer, VERTEXATTRIBIPOINTER) X(Viewport, VIEWPORT)
// clang-format on

// Mesa is loaded at run time, so each GL function is a pointer: gl::Flush is glFlush, for example. The
// constructor of Mesa sets the pointers, before any other code can get a Context.
#define SEEDREEL_DECLARE(name, upper) inline PFNGL##upper##PROC name = nullptr;
SEEDREEL_GL_FUNCTIONS(SEEDREEL_DECLARE)
#undef SEEDREEL_DECLARE

/// Owns one GL object. The object's context must be current when the handle is destroyed.
class Handle {
public:
    using Create = void (*)(GLsizei, GLuint*);
    using Destroy = void (*)(GLsizei, const GLuint*);

    Handle(Create create, Destroy destroy) : destroy_(destroy) { create(1, &name_); }
    Handle(Handle&& other) noexcept : name_(other.name_), destroy_(other.destroy_) { other.name_ = 0; }
    Handle& operator=(Handle&&) = delete;
    ~Handle() {
        if (name_ != 0) {
            destroy_(1, &name_);
        }
    }

    [[nodiscard]] GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
    Destroy destroy_;
};

/// A GL context that is current on the thread that made it, for as long as it exists. A thread may have only
/// one.
class Context {
public:
    Context() = default;
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    virtual ~Context() = default;
};

/// An interface through which Mesa is loaded: OSMesa or EGL. Opening or using a backend throws MachineError
/// on failure.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// Makes an OpenGL 3.3 core profile context, and makes it current on this thread.
    [[nodiscard]] virtual std::unique_ptr<Context> make_context() const = 0;
    /// Returns the address of a GL function. The result may be non-null even for a name that Mesa does not
    /// implement.
    [[nodiscard]] virtual void* function(const char* name) const = 0;
};

std::unique_ptr<Backend> open_osmesa();
std::unique_ptr<Backend> open_egl();

} // namespace seedreel::gl
