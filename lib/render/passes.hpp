#pragma once

#include "draw/draw_list.hpp"
#include "image/raster.hpp"

namespace seedreel {

/// Gives the pixels that show no solid the nearness of the studio's backdrop, which the list must have.
void add_backdrop_nearness(const DrawList& list, Raster<float>& nearness);

/// Gives each pixel the nearness of its id. A shape's soft edge reaches a pixel beyond its id, so the
/// nearness does too.
void nearness_from_ids(ImageView ids, std::span<const float> nearness_by_id, Raster<float>& nearness);

/// Turns what the renderer left for the pass of depth or of normals into that pass's pixels.
void finish_solid_pass(const DrawList& list, const Raster<float>& nearness, MutableImageView image);

} // namespace seedreel
