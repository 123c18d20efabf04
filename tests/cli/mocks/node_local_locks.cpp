// For LD_PRELOAD: a cluster file system on which no node sees another's locks.
#include <dlfcn.h>
#include <fcntl.h>

#include <cstdarg>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fcntl(int descriptor, int command, ...) {
    std::va_list rest;
    va_start(rest, command);
    auto* range = va_arg(rest, flock*);
    va_end(rest);
    if (command == F_OFD_GETLK) {
        range->l_type = F_UNLCK;
    }
    static const auto real = reinterpret_cast<decltype(&fcntl)>(dlsym(RTLD_NEXT, "fcntl"));
    return command == F_OFD_GETLK || command == F_OFD_SETLK ? 0 : real(descriptor, command, range);
}
