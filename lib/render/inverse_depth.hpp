#pragma once

// These functions find the inverse depth of a whole frame from a GeometryRenderer's results.

#include "core/image/pixel_types.hpp"
#include "draw/geometry/geometry.hpp"

namespace seedreel {

/// Returns the inverse depth of the solid at a pixel. Where there is no solid, it returns the inverse depth
/// of the studio's backdrop, or 0 if there is no backdrop.
inline double inverse_depth_at(const Space& space, ImageSpan<const InverseDepth> solids, int x, int y) {
    const float solid = solids.at(x, y)->value;
    const bool has_backdrop = space.studio && space.studio->backdrop;
    return solid == 0 && has_backdrop
               ? space.studio->backdrop->inverse_depth_at(space.camera, {x + 0.5, y + 0.5})
               : solid;
}

/// Writes the solids' inverse depth to `area` of `result`. Pixels with no solid get the inverse depth of the
/// studio's backdrop.
void add_backdrop(const Space& space, ImageSpan<const InverseDepth> solids, Rect area,
                  ImageSpan<InverseDepth> result);

/// Fills `area` of `result` with the inverse depth of a 2D scene, in which each object id has one depth. A
/// shape's antialiased edge reaches one pixel beyond its id, so each pixel takes the nearest depth among
/// itself and its four neighbours.
void find_inverse_depth(ImageSpan<const Id> ids, std::span<const float> inverse_depth_by_id, Rect area,
                        ImageSpan<InverseDepth> result);

} // namespace seedreel
