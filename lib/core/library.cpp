#include "core/library.hpp"

#include "core/error.hpp"

#include <dlfcn.h>

namespace seedreel {

Library::Library(const char* soname) : handle_(dlopen(soname, RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) {
        throw MachineError(dlerror());
    }
}

void* Library::symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
        throw MachineError(std::string("the library has no ") + name);
    }
    return address;
}

} // namespace seedreel
