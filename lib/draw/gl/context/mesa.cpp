#include "draw/gl/context/mesa.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/system/library.hpp"
#include "core/system/stopwatch.hpp"
#include "draw/gl/context/backend.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace seedreel {
namespace {

/// Returns whether an environment variable is one of Mesa's switches, which can crash it or silently corrupt
/// the image. Three harmless switches are allowed, for tests.
bool is_risky(std::string_view name) {
    if (name == "LP_NUM_THREADS" || name == "LP_NATIVE_VECTOR_WIDTH" || name == "GALLIUM_OVERRIDE_CPU_CAPS") {
        return false;
    }
    constexpr std::array prefixes{"GALLIUM_", "GALLIVM_", "LP_",    "MESA_",  "LIBGL_",
                                  "DRAW_",    "ST_DEBUG", "NIR_",   "TGSI_",  "GLSL_",
                                  "mesa_",    "glsl_",    "force_", "allow_", "disable_"};
    return std::ranges::any_of(prefixes, [name](const char* prefix) { return name.starts_with(prefix); });
}

void clean_environment(int raster_threads) {
    Words risky;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view name = split(*entry, '=').front(); is_risky(name)) {
            risky.emplace_back(name);
        }
    }
    for (const std::string& name : risky) {
        unsetenv(name.c_str());
    }
    // Mesa takes the same switches from ~/.drirc, and from the system's files unless it is sent elsewhere.
    unsetenv("HOME");
    unsetenv("XDG_CONFIG_HOME");
    setenv("DRIRC_CONFIGDIR", "/nonexistent", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    // The portable archive's launcher sets SEEDREEL_DRI_DIR to the folder with the archive's copy of EGL's
    // driver.
    if (const char* drivers = std::getenv("SEEDREEL_DRI_DIR")) {
        setenv("LIBGL_DRIVERS_PATH", drivers, 1);
    }
    // The shader cache is disabled, because another program that ran with LP_PERF set could have left wrong
    // shaders in it.
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("LP_NUM_THREADS", std::to_string(raster_threads).c_str(), 0);
}

std::string text_of(const GLubyte* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

void require_extensions() {
    Words missing{"GL_EXT_shader_framebuffer_fetch", "GL_EXT_shader_integer_mix", "GL_ARB_copy_image",
                  "GL_ARB_clear_texture", "GL_ARB_texture_storage"};
    GLint count = 0;
    gl::GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
        std::erase(missing, text_of(gl::GetStringi(GL_EXTENSIONS, i)));
    }
    if (!missing.empty()) {
        throw MachineError("this Mesa lacks " + joined(missing, ", "));
    }
}

} // namespace

Mesa::Mesa(GlChoice choice, int raster_threads) {
    struct Candidate {
        GlChoice choice;
        const char* name;
        std::unique_ptr<gl::Backend> (*open)();
        const char* packages;
    };
    constexpr std::array candidates{
        Candidate{GlChoice::osmesa, "osmesa", gl::open_osmesa, "libosmesa6"},
        Candidate{GlChoice::egl, "egl", gl::open_egl, "libegl1 libegl-mesa0 libgl1-mesa-dri"}};
    const Stopwatch stopwatch(Phase::setup);
    clean_environment(raster_threads);
    has_raster_threads_ = std::string_view(std::getenv("LP_NUM_THREADS")) != "0";
    std::string failures;
    for (const Candidate& candidate : candidates) {
        if (choice != GlChoice::automatic && choice != candidate.choice) {
            continue;
        }
        try {
            adopt(candidate.open(), candidate.name);
            return;
        } catch (const MachineError& error) {
            failures += fmt::format("\n  {}: {}\n    {}", candidate.name, error.what(),
                                    library_advice(error.what(), candidate.packages));
        }
    }
    throw MachineError("cannot start Mesa's llvmpipe, which draws the frames" + failures);
}

void Mesa::adopt(std::unique_ptr<gl::Backend> backend, const char* name) {
    const auto context = backend->make_context();
#define SEEDREEL_LOAD(name, upper)                                                                           \
    gl::name = reinterpret_cast<PFNGL##upper##PROC>(backend->function("gl" #name));
    SEEDREEL_GL_FUNCTIONS(SEEDREEL_LOAD)
#undef SEEDREEL_LOAD
    version_ = text_of(gl::GetString(GL_VERSION));
    renderer_ = text_of(gl::GetString(GL_RENDERER));
    if (!renderer_.starts_with("llvmpipe")) {
        throw MachineError(fmt::format("the renderer is {}, not llvmpipe", in_quotes(renderer_)));
    }
    require_extensions();
    backend_ = std::move(backend);
    backend_name_ = name;
}

int Mesa::raster_threads() {
    int count = 0;
    std::error_code error;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error)) {
        std::string name;
        std::ifstream(thread.path() / "comm") >> name;
        count += name.starts_with("llvmpipe-") ? 1 : 0;
    }
    return count;
}

std::unique_ptr<gl::Context> Mesa::make_context() const {
    const Stopwatch stopwatch(Phase::setup);
    return backend_->make_context();
}

} // namespace seedreel
