#pragma once

#include "draw/gl/context/mesa.hpp"
#include "draw/gl/raster/rasterizer.hpp"

namespace seedreel::gl {

/// A GL context with its compiled shaders, which any number of canvases may share. The device and its
/// canvases must all be made, used and destroyed on one thread.
struct Device {
    explicit Device(const Mesa& mesa)
        : context(mesa.make_context()), has_raster_threads(mesa.has_raster_threads()) {}

    std::unique_ptr<Context> context;
    bool has_raster_threads;
    Rasterizer rasterizer;
};

} // namespace seedreel::gl
