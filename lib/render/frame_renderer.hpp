#pragma once

#include "gl/renderer.hpp"
#include "render/scene_view.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The frame path, from a scene and a time to pixels: it seeks the simulation, has that fill a draw list, and
/// has Mesa draw the list. It keeps all three between calls, so the next frame of the same scene is cheap. A
/// change to what a frame looks like, for every kind and every output, belongs in `draw`.
class FrameRenderer {
public:
    struct Result {
        /// The hash of the simulation.
        std::uint64_t state;
        /// It lasts until the next call.
        const ChangeMap& changes;
    };

    explicit FrameRenderer(const Mesa& mesa) : renderer_(mesa) {}

    /// Draws the moment `offset` after the scene's start, at the target's size.
    /// `threads` may be used to reach a distant time.
    Result draw(const Scene& scene, const Fraction& offset, int threads, RenderTarget& target);

private:
    Renderer renderer_;
    std::optional<SceneView> view_;
};

} // namespace seedreel
