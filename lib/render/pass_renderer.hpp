#pragma once

#include "render/geometry_renderer.hpp"
#include "render/world.hpp"

namespace seedreel {

// The next two functions derive depth and normal images from a GeometryRenderer's results.

/// Writes the distance of the solid or backdrop at each pixel to `area` of `result`, or 0 if there is none.
void find_distances(const Space& space, ImageSpan<const InverseDepth> solids, Rect area,
                    ImageSpan<Distance> result);

/// Writes the world-space normal of the solid or backdrop at each pixel to `area` of `result`.
void find_normals(const Space& space, ImageSpan<const InverseDepth> solids,
                  ImageSpan<const ViewNormal> stored, Rect area, ImageSpan<Normal> result);

/// Renders the id, depth or normal pass of a scene. These passes show the simulation alone, so they go
/// through no lens and get no layers.
class PassRenderer {
public:
    /// The scene and the device must outlive the renderer.
    PassRenderer(gl::Device& device, const Scene& scene, Size size, Pass pass);

    /// Renders the pass at one time. The result is valid until the next call.
    ForAnyPass<Plate> render_pass(std::int64_t seed, const FrameTime& time, int threads);
    /// Returns the hash of the simulation state that the last frame showed.
    [[nodiscard]] std::uint64_t state() const { return world_.state(); }

private:
    Pass pass_;
    World world_;
    /// Exactly one of these two renderers exists. The normal pass uses `normals_`. The id pass uses `ids_`,
    /// and so does the depth pass, because it needs only the depth buffer and ids are the cheapest to shade.
    std::optional<GeometryRenderer<ViewNormal>> normals_;
    std::optional<GeometryRenderer<Id>> ids_;
    StageOutput<Normal> world_normals_;
    StageOutput<Distance> distances_;
};

} // namespace seedreel
