#pragma once

#include <string>
#include <string_view>

namespace seedreel {

/// A shared library that stays open until the process ends. Everything here throws MachineError.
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

/// What to do about a library that failed with this message: install its Debian packages, or allow more
/// memory.
std::string library_advice(std::string_view failure, std::string_view packages);

} // namespace seedreel
