#pragma once

#include "gl/renderer.hpp"
#include "render/layer_stack.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// One scene with one seed, as it is drawn at one size: its simulation, its draw list and its layers. They
/// are kept from one moment to the next, which makes a nearby moment cheap.
class SceneView {
public:
    SceneView(Scene scene, Size size);

    [[nodiscard]] bool shows(const Scene& scene, Size size) const {
        return scene.model == scene_.model && scene.settings.seed == scene_.settings.seed &&
               size == list_.size;
    }

    /// Moves to a scene time, and returns the simulation's hash. `threads` may be used to reach a distant
    /// one.
    std::uint64_t seek(const Fraction& time, int threads);

    /// Draws that moment: the backdrop, the simulation, and the layers in front. The caller may write in
    /// `overdrawn` afterwards. The map lasts until the renderer's next frame.
    const ChangeMap& draw(Renderer& renderer, RenderTarget& target, std::vector<Rect> overdrawn);

private:
    /// Paints the background, any sky and the layers behind the scene, if they have changed.
    bool update_backdrop(Renderer& renderer, bool have_layers_changed);

    Scene scene_;
    std::unique_ptr<Simulation> simulation_;
    DrawList list_;
    LayerStack layers_;
    Fraction time_;
    /// The keyframed values that the list shows.
    std::vector<Track::Blend> look_;
    /// With layers behind the scene: all that lies behind it, and the list's generation whose sky is in that.
    Image backdrop_;
    std::uint64_t backdrop_generation_ = 0;
};

} // namespace seedreel
