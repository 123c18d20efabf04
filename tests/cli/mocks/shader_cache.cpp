// For LD_PRELOAD: where seedreel turns Mesa's shader cache off, it gets the tests' own instead. Compiling the
// same few shaders is half the time of a small run, and the tests make thousands of those.
#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int setenv(const char* name, const char* value, int replace) noexcept {
    static const auto real = reinterpret_cast<decltype(&setenv)>(dlsym(RTLD_NEXT, "setenv"));
    const char* folder = std::getenv("TESTS_SHADER_CACHE");
    if (folder != nullptr && std::string_view(name) == "MESA_SHADER_CACHE_DISABLE") {
        return real("MESA_SHADER_CACHE_DIR", folder, 1);
    }
    return real(name, value, replace);
}
