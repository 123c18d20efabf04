#pragma once

#include "render/passes.hpp"
#include "render/world.hpp"

namespace seedreel {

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
    std::optional<Renderer<ViewNormal>> normals_;
    std::optional<Renderer<Id>> ids_;
    StageOutput<Normal> world_normals_;
    StageOutput<Distance> distances_;
};

} // namespace seedreel
