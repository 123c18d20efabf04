#pragma once

#include "lens/exposure.hpp"
#include "render/scene_view.hpp"
#include "stamp/painter.hpp"

#include <optional>

namespace seedreel {

/// The frame path, from a scene and a time to pixels. A frame is one moment of a SceneView, or with motion
/// blur the mean of several, under any stamp. It keeps the view between calls, so the next frame of the same
/// scene is cheap.
class FrameRenderer {
public:
    struct Result {
        /// The hash of the simulation.
        std::uint64_t state;
        /// It lasts until the next call.
        const ChangeMap& changes;
    };

    explicit FrameRenderer(const Mesa& mesa) : renderer_(mesa) {}

    /// Draws the moment `offset` after the scene's start, at the target's size. `threads` may be used to
    /// reach a distant time.
    Result draw(const Scene& scene, const Fraction& offset, int threads, RenderTarget& target,
                Pass pass = Pass::color);

private:
    /// Averages the shutter's moments. The view must already be at the frame's time.
    const ChangeMap& expose(const Scene& scene, const Fraction& offset, int threads, RenderTarget& target);

    Renderer renderer_;
    std::optional<SceneView> view_;
    Exposure exposure_;
    std::optional<StampPainter> stamp_;
};

} // namespace seedreel
