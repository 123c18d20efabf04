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
    virtual RenderedFrame frame(std::int64_t seed, const Fraction& offset, Interlace interlace, int threads,
                                const TakeExposure& take) = 0;
};

/// Keeps the renderer of the last scene, size and pass that were asked for, with its finishers, and makes
/// others when those change.
class RendererSlot {
public:
    /// The arguments are those of FrameRenderer::draw.
    RenderedFrame draw(gl::Device& device, const Scene& scene, const Fraction& offset, Size size,
                       FrameType type, int threads);
    std::vector<RenderedFrame> draw(gl::Device& device, const Scene& scene, const Fraction& offset, Size size,
                                    FrameType type, int threads, std::span<const Finishing> finishings);

private:
    /// The model stands for its scene, and the time for the lap of a repeated loop.
    using SceneAndLap = std::pair<std::shared_ptr<Model>, Fraction>;

    struct Series {
        SceneAndLap purpose;
        std::optional<Finisher> finisher;
        /// The number of the last picture that it saw.
        std::int64_t picture = -1;
    };

    /// Makes a finishing's series ready for the next picture. Returns whether it saw the last.
    bool prepare(const Finishing& finishing, Size size);

    std::tuple<SceneAndLap, Size, Pass> purpose_;
    std::unique_ptr<SceneRenderer> renderer_;
    std::int64_t pictures_ = 0;
    /// By slot.
    std::map<std::size_t, Series> series_;
};

} // namespace seedreel
