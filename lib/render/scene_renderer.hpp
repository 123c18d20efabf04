#pragma once

#include "compose/compositor.hpp"
#include "gl/device.hpp"
#include "render/frame_renderer.hpp"

namespace seedreel {

/// Makes one pass's pictures of one scene at one size.
class SceneRenderer {
public:
    SceneRenderer() = default;
    SceneRenderer(const SceneRenderer&) = delete;
    SceneRenderer& operator=(const SceneRenderer&) = delete;
    virtual ~SceneRenderer() = default;

    /// The seed may differ from one call to the next. Colours go to `take`, and only the other passes are in
    /// the result.
    virtual RenderedFrame frame(std::int64_t seed, const FrameTime& time, Interlace interlace, int threads,
                                const TakeExposure& take) = 0;
};

/// Keeps the renderer of the last scene, size and pass that were asked for, with its finishers, and makes
/// others when those change.
class RendererSlot {
public:
    /// These work as FrameRenderer::draw does.
    RenderedFrame draw(gl::Device& device, const Scene& scene, const FrameTime& time, Size size,
                       FrameType type, int threads);
    std::vector<RenderedFrame> draw(gl::Device& device, const Scene& scene, const FrameTime& time, Size size,
                                    FrameType type, int threads, std::span<const Finishing> finishings);

private:
    struct Series {
        /// The model stands for the scene that the finisher was made for.
        std::shared_ptr<Model> model;
        std::optional<Finisher> finisher;
        /// The number of the last picture that it saw.
        std::int64_t picture = -1;
    };

    /// Makes a finishing's series ready for the next picture. Returns whether it saw the last.
    bool prepare(const Finishing& finishing, Size size);

    std::tuple<std::shared_ptr<Model>, Size, Pass> purpose_;
    std::unique_ptr<SceneRenderer> renderer_;
    std::int64_t pictures_ = 0;
    /// By slot.
    std::map<std::size_t, Series> series_;
};

} // namespace seedreel
