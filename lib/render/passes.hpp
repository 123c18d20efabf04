#pragma once

// From what a Renderer leaves to distances and normals. Each function writes its last argument.

#include "render/renderer.hpp"

namespace seedreel {

/// The solids' nearness, and where there is none that of the studio's backdrop.
void add_backdrop(const Space& space, ImageSpan<const Nearness> solids, Rect area,
                  ImageSpan<Nearness> result);

/// For a flat world, where each id stands for a distance. A shape's soft edge reaches a pixel beyond its id,
/// so the nearness does too. It fills the whole image.
void find_nearness(ImageSpan<const Id> ids, std::span<const float> nearness_by_id,
                   ImageSpan<Nearness> result);

void find_distances(const Space& space, ImageSpan<const Nearness> solids, Rect area,
                    ImageSpan<Distance> result);

void find_normals(const Space& space, ImageSpan<const Nearness> solids, ImageSpan<const ViewNormal> stored,
                  Rect area, ImageSpan<Normal> result);

} // namespace seedreel
