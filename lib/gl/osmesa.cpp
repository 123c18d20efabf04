#include "core/error.hpp"
#include "core/library.hpp"
#include "gl/backend.hpp"

#include <GL/osmesa.h>

#include <array>

namespace seedreel::gl {
namespace {

#define SEEDREEL_IMPORT(name) library.get<decltype(name)>(#name)

class OsmesaContext final : public Context {
public:
    explicit OsmesaContext(const Library& library)
        : make_current_(SEEDREEL_IMPORT(OSMesaMakeCurrent)), destroy_(SEEDREEL_IMPORT(OSMesaDestroyContext)) {
        constexpr std::array attributes{OSMESA_FORMAT,
                                        OSMESA_RGBA,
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
    decltype(OSMesaMakeCurrent)* make_current_;
    decltype(OSMesaDestroyContext)* destroy_;
    OSMesaContext context_ = nullptr;
    GLuint pixel_ = 0;
};

class Osmesa final : public Backend {
public:
    [[nodiscard]] std::unique_ptr<Context> make_context() const override {
        return std::make_unique<OsmesaContext>(library_);
    }

    [[nodiscard]] void* function(const char* name) const override {
        return reinterpret_cast<void*>(
            library_.get<decltype(OSMesaGetProcAddress)>("OSMesaGetProcAddress")(name));
    }

private:
    Library library_{"libOSMesa.so.8"};
};

#undef SEEDREEL_IMPORT

} // namespace

std::unique_ptr<Backend> open_osmesa() { return std::make_unique<Osmesa>(); }

} // namespace seedreel::gl
