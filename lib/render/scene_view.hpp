#pragma once

#include "gl/renderer.hpp"
#include "lens/bloom.hpp"
#include "lens/depth_of_field.hpp"
#include "render/layer_stack.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// One pass of one scene and seed, as it is drawn at one size: its simulation, its draw list, its lens and
/// its layers. They are kept from one moment to the next, which makes a nearby moment cheap.
class SceneView {
public:
    SceneView(Scene scene, Size size, Pass pass);
    SceneView(const SceneView&) = delete;
    SceneView& operator=(const SceneView&) = delete;

    [[nodiscard]] bool shows(const Scene& scene, Size size, Pass pass) const {
        return scene.model == scene_.model && scene.settings.seed == scene_.settings.seed &&
               size == list_.size && pass == list_.pass;
    }

    /// Moves to a scene time, and returns the simulation's hash. `threads` may be used to reach a distant
    /// one.
    std::uint64_t seek(const Fraction& time, int threads);

    /// The lens, with its keyframes applied at the last `seek`.
    [[nodiscard]] const Lens& lens() const { return lens_; }

    /// Draws that moment: the simulation, the underlay behind it, the lens, and the layers in front. The
    /// caller may write in `overdrawn` afterwards. The map lasts until the renderer's next frame.
    const ChangeMap& draw(Renderer& renderer, RenderTarget& target, std::vector<Rect> overdrawn);

private:
    void describe();
    [[nodiscard]] bool is_defocused() const {
        return lens_.aperture > 0 && scene_.kind->depth != Depth::none;
    }
    /// Brings the layers, the underlay and the lens to the moment, and returns what they will write.
    std::vector<Rect> prepare_effects(Renderer& renderer);
    /// Paints the background, any sky and the layers behind the scene.
    void paint_underlay(Renderer& renderer);
    /// `fresh` is what the renderer has just written.
    void apply_effects(Renderer& renderer, std::span<const Rect> fresh, MutableImageView image);
    /// One over each pixel's distance.
    const Raster<float>& nearness(Renderer& renderer);

    Scene scene_;
    std::unique_ptr<Simulation> simulation_;
    DrawList list_;
    Fraction time_;
    /// The keyframed values that the list shows.
    std::vector<Track::Blend> blends_;

    LayerStack layers_;
    /// With layers behind the scene: all that lies behind it, and the list's generation whose sky is in that.
    Image underlay_;
    std::uint64_t underlay_generation_ = 0;

    Lens lens_;
    Animator lens_animator_;
    std::vector<Track::Blend> lens_blends_;
    /// For the depth of field.
    Image ids_;
    Raster<float> nearness_;
    DepthOfField depth_of_field_;
    Bloom bloom_;
};

} // namespace seedreel
