#pragma once

#include "draw/gl/context/backend.hpp"

#include <cstdint>

namespace seedreel {

/// In the order of `--gl auto|osmesa|egl`.
enum class GlChoice : std::uint8_t { automatic, osmesa, egl };

/// Mesa's llvmpipe, loaded and checked. A process has one at most, and makes it before starting any
/// thread, since that edits the environment.
class Mesa {
public:
    /// `raster_threads` of 0 rasterises on the drawing thread; LP_NUM_THREADS overrides it.
    /// Throws a MachineError that says what to install.
    Mesa(GlChoice choice, int raster_threads);

    [[nodiscard]] std::unique_ptr<gl::Context> make_context() const;

    /// "osmesa" or "egl".
    [[nodiscard]] const std::string& backend() const { return backend_name_; }
    /// GL_VERSION and GL_RENDERER.
    [[nodiscard]] const std::string& version() const { return version_; }
    [[nodiscard]] const std::string& renderer() const { return renderer_; }

    /// How many threads llvmpipe has started in this process.
    static int raster_threads();
    /// Whether it was asked for any.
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
