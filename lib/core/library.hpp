#pragma once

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

} // namespace seedreel
