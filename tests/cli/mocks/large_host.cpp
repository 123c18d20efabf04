// For LD_PRELOAD: a host with 64 processors, of which this job may use only the usual few.
#include <dlfcn.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" long sysconf(int question) noexcept {
    static const auto real = reinterpret_cast<decltype(&sysconf)>(dlsym(RTLD_NEXT, "sysconf"));
    const bool counts_processors = question == _SC_NPROCESSORS_CONF || question == _SC_NPROCESSORS_ONLN;
    return counts_processors ? 64 : real(question);
}
