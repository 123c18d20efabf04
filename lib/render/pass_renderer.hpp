#pragma once

#include "render/geometry_renderer.hpp"
#include "render/world.hpp"

namespace seedreel {

// From what a GeometryRenderer leaves to distances and normals. Each function writes its last argument.

/// The solids' nearness, and where there is none that of the studio's backdrop.
void add_backdrop(const Space& space, ImageSpan<const InverseDepth> solids, Rect area,
                  ImageSpan<InverseDepth> result);

/// For a flat world, where each id stands for a distance. A shape's soft edge reaches a pixel beyond its id,
/// so the nearness does too. It fills the whole image.
void find_inverse_depth(ImageSpan<const Id> ids, std::span<const float> inverse_depth_by_id,
                        ImageSpan<InverseDepth> result);

void find_distances(const Space& space, ImageSpan<const InverseDepth> solids, Rect area,
                    ImageSpan<Distance> result);

void find_normals(const Space& space, ImageSpan<const InverseDepth> solids,
                  ImageSpan<const ViewNormal> stored, Rect area, ImageSpan<Normal> result);

/// Renders the id, depth or normal pass of a scene. These passes show the simulation alone, so they go
/// through no lens and get no layers.
class PassRenderer {
public:
    /// The scene and the device must outlive the renderer.
    PassRenderer(gl::Device& device, const Scene& scene, Size size, Pass pass);

    /// The result is valid until the next call.
    ForAnyPass<Plate> render_pass(std::int64_t seed, const FrameTime& time, int threads);
    /// The hash of the simulation that the last frame showed.
    [[nodiscard]] std::uint64_t state() const { return world_.state(); }

private:
    Pass pass_;
    World world_;
    /// The normal pass draws normals. The depth pass needs only the depth buffer, so it draws ids, which are
    /// the cheapest to shade.
    std::optional<GeometryRenderer<ViewNormal>> normals_;
    std::optional<GeometryRenderer<Id>> ids_;
    StageOutput<Normal> world_normals_;
    StageOutput<Distance> distances_;
};

} // namespace seedreel
