#include "base/error.hpp"
#include "gl/context/backend.hpp"
#include "system/library.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <span>
#include <string_view>

namespace seedreel::gl {
namespace {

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
    /// The default display needs a window system, and a GPU's would not give the same pixels.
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

std::unique_ptr<Backend> open_egl() { return std::make_unique<Egl>(); }

} // namespace seedreel::gl
