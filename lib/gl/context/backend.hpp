#pragma once

#include <memory>
#include <string>

namespace seedreel::gl {

/// A GL context that is current on the thread that made it, for as long as it lives. One to a thread.
class Context {
public:
    Context() = default;
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    virtual ~Context() = default;
};

/// One way into Mesa. Everything here throws MachineError.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// OpenGL 3.3, core profile.
    [[nodiscard]] virtual std::unique_ptr<Context> make_context() const = 0;
    /// Answers any name, known or not.
    [[nodiscard]] virtual void* function(const char* name) const = 0;
};

std::unique_ptr<Backend> open_osmesa();
std::unique_ptr<Backend> open_egl();

} // namespace seedreel::gl
