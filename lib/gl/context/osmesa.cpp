#include "base/error.hpp"
#include "gl/context/backend.hpp"
#include "system/library.hpp"

#include <GL/glcorearb.h>

#include <array>
#include <cstdint>

namespace seedreel::gl {
namespace {

// The few parts of OSMesa's interface that are used. Mesa 25.1 and later have neither the library nor its
// header, and a program that is built there must still find OSMesa where it runs.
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
        // OSMesa insists on a buffer of its own, though all drawing goes to framebuffer objects.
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

} // namespace

std::unique_ptr<Backend> open_osmesa() { return std::make_unique<Osmesa>(); }

} // namespace seedreel::gl
