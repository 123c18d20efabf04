// For LD_PRELOAD: a file system, such as SMB, on which a lock stops every other descriptor from writing.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t write(int descriptor, const void* bytes, size_t count) {
    flock holder{};
    holder.l_type = F_WRLCK;
    const bool is_locked = fcntl(descriptor, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    if (is_locked) {
        errno = EACCES;
    }
    static const auto real = reinterpret_cast<decltype(&write)>(dlsym(RTLD_NEXT, "write"));
    return is_locked ? -1 : real(descriptor, bytes, count);
}
