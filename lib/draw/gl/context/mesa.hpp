#pragma once

#include "draw/gl/context/backend.hpp"

#include <cstdint>

namespace seedreel {

/// The backend that `--gl auto|osmesa|egl` selects. The values are in the same order as the flag's words.
enum class GlChoice : std::uint8_t { automatic, osmesa, egl };

/// Mesa's llvmpipe renderer, loaded and checked. A process may have at most one. It must be constructed
/// before any thread starts, because the constructor changes environment variables.
class Mesa {
public:
    /// Loads Mesa. With `raster_threads` of 0, llvmpipe rasterises on the drawing thread. LP_NUM_THREADS
    /// takes precedence over that argument. On failure, this throws a MachineError that says what to install.
    Mesa(GlChoice choice, int raster_threads);

    [[nodiscard]] std::unique_ptr<gl::Context> make_context() const;

    /// Returns the name of the backend in use: "osmesa" or "egl".
    [[nodiscard]] const std::string& backend() const { return backend_name_; }
    /// Returns the GL_VERSION string.
    [[nodiscard]] const std::string& version() const { return version_; }
    /// Returns the GL_RENDERER string.
    [[nodiscard]] const std::string& renderer() const { return renderer_; }

    /// Returns how many raster threads llvmpipe has started in this process.
    static int raster_threads();
    /// Returns whether llvmpipe was asked to start any raster threads.
    [[nodiscard]] bool has_raster_threads() const { return has_raster_threads_; }

private:
    void adopt(std::unique_ptr<gl::Backend> backend, const char* name);

    std::unique_ptr<gl::Backend> backend_;
    std::string backend_name_;
    std::string version_;
    std::string renderer_;
    bool has_raster_threads_ = false;
};

} // namespace seedreel
