#pragma once

#include "gl/device.hpp"
#include "render/frame_renderer.hpp"

namespace seedreel {

/// Makes one pass's frames of one scene at one size.
class SceneRenderer {
public:
    SceneRenderer() = default;
    SceneRenderer(const SceneRenderer&) = delete;
    SceneRenderer& operator=(const SceneRenderer&) = delete;
    virtual ~SceneRenderer() = default;

    /// The seed may differ from one call to the next.
    virtual RenderedFrame frame(std::int64_t seed, const Fraction& offset, Interlace interlace,
                                int threads) = 0;
};

/// Keeps the renderer of the last scene, size and pass that were asked for, and makes another when they
/// change.
class RendererSlot {
public:
    /// The arguments are those of FrameRenderer::draw.
    RenderedFrame draw(gl::Device& device, const Scene& scene, const Fraction& offset, Size size,
                       FrameType type, int threads);

private:
    /// The model stands for its scene, and the time for the lap of a repeated loop.
    std::tuple<std::shared_ptr<Model>, Size, Pass, Fraction> purpose_;
    std::unique_ptr<SceneRenderer> renderer_;
};

} // namespace seedreel
