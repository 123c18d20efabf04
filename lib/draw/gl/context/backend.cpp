#include "draw/gl/context/backend.hpp"

#include "core/base/error.hpp"
#include "core/system/library.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace seedreel::gl {
namespace {

// The few parts of OSMesa's interface that we use are declared here. Mesa 25.1 and later have neither the
// library nor its header, but a program that is built with them must still be able to load OSMesa elsewhere.
// NOLINTBEGIN(readability-identifier-naming)
using OSMesaContext = void*;
using OSMesaCreateContextAttribs = OSMesaContext(const int* attributes, OSMesaContext shared);
using OSMesaMakeCurrent = GLboolean(OSMesaContext, void* buffer, GLenum type, GLsizei width, GLsizei height);
using OSMesaDestroyContext = void(OSMesaContext);
using OSMesaGetProcAddress = void*(const char* name);
enum : std::uint8_t {
    OSMESA_FORMAT = 0x22,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37,
};
// NOLINTEND(readability-identifier-naming)

#define SEEDREEL_IMPORT(name) library.get<name>(#name)

class OsmesaContext final : public Context {
public:
    explicit OsmesaContext(const Library& library)
        : make_current_(SEEDREEL_IMPORT(OSMesaMakeCurrent)), destroy_(SEEDREEL_IMPORT(OSMesaDestroyContext)) {
        constexpr std::array<int, 9> attributes{OSMESA_FORMAT,
                                                GL_RGBA,
                                                OSMESA_PROFILE,
                                                OSMESA_CORE_PROFILE,
                                                OSMESA_CONTEXT_MAJOR_VERSION,
                                                3,
                                                OSMESA_CONTEXT_MINOR_VERSION,
                                                3,
                                                0};
        context_ = SEEDREEL_IMPORT(OSMesaCreateContextAttribs)(attributes.data(), nullptr);
        // OSMesa requires a colour buffer, so it gets one pixel. All real drawing goes to framebuffer
        // objects.
        if (context_ == nullptr || make_current_(context_, &pixel_, GL_UNSIGNED_BYTE, 1, 1) == GL_FALSE) {
            throw MachineError("cannot make an OpenGL 3.3 context");
        }
    }
    OsmesaContext(const OsmesaContext&) = delete;
    OsmesaContext& operator=(const OsmesaContext&) = delete;
    ~OsmesaContext() override {
        make_current_(nullptr, nullptr, GL_UNSIGNED_BYTE, 0, 0);
        destroy_(context_);
    }

private:
    OSMesaMakeCurrent* make_current_;
    OSMesaDestroyContext* destroy_;
    OSMesaContext context_ = nullptr;
    GLuint pixel_ = 0;
};

class Osmesa final : public Backend {
public:
    [[nodiscard]] std::unique_ptr<Context> make_context() const override {
        return std::make_unique<OsmesaContext>(library_);
    }

    [[nodiscard]] void* function(const char* name) const override {
        return library_.get<OSMesaGetProcAddress>("OSMesaGetProcAddress")(name);
    }

private:
    Library library_{"libOSMesa.so.8"};
};

#undef SEEDREEL_IMPORT

#define SEEDREEL_IMPORT(name) library_.get<decltype(name)>(#name)

class EglContext final : public Context {
public:
    EglContext(Library library, EGLDisplay display)
        : library_(library), display_(display), make_current_(SEEDREEL_IMPORT(eglMakeCurrent)),
          destroy_(SEEDREEL_IMPORT(eglDestroyContext)) {
        constexpr std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                                        3,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        3,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                        EGL_NONE};
        SEEDREEL_IMPORT(eglBindAPI)(EGL_OPENGL_API);
        context_ = SEEDREEL_IMPORT(eglCreateContext)(display_, nullptr, nullptr, attributes.data());
        if (context_ == nullptr || make_current_(display_, nullptr, nullptr, context_) == EGL_FALSE) {
            throw MachineError("cannot make an OpenGL 3.3 context");
        }
    }
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;
    ~EglContext() override {
        make_current_(display_, nullptr, nullptr, nullptr);
        destroy_(display_, context_);
    }

private:
    Library library_;
    EGLDisplay display_;
    decltype(eglMakeCurrent)* make_current_;
    decltype(eglDestroyContext)* destroy_;
    EGLContext context_ = nullptr;
};

class Egl final : public Backend {
public:
    Egl() : display_(software_display()) {
        if (display_ == nullptr || SEEDREEL_IMPORT(eglInitialize)(display_, nullptr, nullptr) == EGL_FALSE) {
            throw MachineError("Mesa's software device is missing or will not start");
        }
    }

    [[nodiscard]] std::unique_ptr<Context> make_context() const override {
        return std::make_unique<EglContext>(library_, display_);
    }

    [[nodiscard]] void* function(const char* name) const override {
        return reinterpret_cast<void*>(SEEDREEL_IMPORT(eglGetProcAddress)(name));
    }

private:
    /// Returns the display of Mesa's software device, or null if there is none. The default display would
    /// need a window system, and a GPU's display would not give the same pixels.
    [[nodiscard]] EGLDisplay software_display() const {
        const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(function("eglQueryDevicesEXT"));
        const auto ask =
            reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(function("eglQueryDeviceStringEXT"));
        std::array<EGLDeviceEXT, 64> devices{};
        EGLint count = 0;
        if (list == nullptr || ask == nullptr || list(devices.size(), devices.data(), &count) == EGL_FALSE) {
            return nullptr;
        }
        for (EGLDeviceEXT device : std::span(devices).first(static_cast<std::size_t>(count))) {
            const char* extensions = ask(device, EGL_EXTENSIONS);
            if (extensions != nullptr &&
                std::string_view(extensions).find("EGL_MESA_device_software") != std::string_view::npos) {
                return SEEDREEL_IMPORT(eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
            }
        }
        return nullptr;
    }

    Library library_{"libEGL.so.1"};
    EGLDisplay display_;
};

#undef SEEDREEL_IMPORT

} // namespace

std::unique_ptr<Backend> open_osmesa() { return std::make_unique<Osmesa>(); }

std::unique_ptr<Backend> open_egl() { return std::make_unique<Egl>(); }

} // namespace seedreel::gl
