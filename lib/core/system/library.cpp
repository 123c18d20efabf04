#include "core/system/library.hpp"

#include "core/base/error.hpp"
#include "core/system/machine.hpp"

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

std::string library_advice(std::string_view failure, std::string_view packages) {
    const std::string limit = address_limit_advice();
    const bool is_missing = failure.find("cannot open shared object") != std::string_view::npos;
    return limit.empty() || is_missing ? "install it with: apt install " + std::string(packages) : limit;
}

} // namespace seedreel
