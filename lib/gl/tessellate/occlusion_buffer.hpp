#pragma once

#include "draw/draw_list.hpp"
#include "image/raster.hpp"

namespace seedreel::gl {

/// A coarse depth buffer of a list's interiors, for leaving out the faces that they hide. It errs only
/// towards drawing, so it changes no pixel.
class OcclusionBuffer {
public:
    void fill(const DrawList& list);
    void clear() { is_filled_ = false; }

    /// Whether a strip between two short sides is surely hidden. Points and depths are as the camera projects
    /// them, so a greater depth is nearer.
    [[nodiscard]] bool hides(Vec3 start_a, Vec3 start_b, Vec3 end_a, Vec3 end_b) const;
    [[nodiscard]] bool hides(Bounds area, double depth) const;

private:
    /// For each 2x2 pixels, a projected depth behind which nothing shows.
    Raster<float> depths_;
    bool is_filled_ = false;
};

} // namespace seedreel::gl
