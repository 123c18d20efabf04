#pragma once

#include <string>
#include <string_view>

namespace seedreel {

/// A shared library that is loaded at run time, and stays open until the process ends. A missing library or
/// symbol throws MachineError.
class Library {
public:
    explicit Library(const char* soname);

    template <class Function> [[nodiscard]] Function* get(const char* name) const {
        return reinterpret_cast<Function*>(symbol(name));
    }

private:
    [[nodiscard]] void* symbol(const char* name) const;

    void* handle_;
};

/// Returns advice for a library that failed with the message `failure`: either to install its Debian
/// `packages`, or to allow more memory.
std::string library_advice(std::string_view failure, std::string_view packages);

} // namespace seedreel
