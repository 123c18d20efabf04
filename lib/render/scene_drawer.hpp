#pragma once

#include "compose/compositor.hpp"
#include "render/renderer.hpp"
#include "render/world.hpp"

namespace seedreel {

/// Draws all that one scene's stages need of a moment: its colours, and if they are used its sky and its
/// distances. Each has a Renderer of its own, so each is redone only where it changed.
class SceneDrawer {
public:
    SceneDrawer(gl::Device& device, const Scene& scene, Size size);

    /// The drawing holds until the next call.
    Drawing draw(Moment moment);

private:
    Plate<Color> draw_sky(const Moment& moment);
    Plate<Nearness> draw_flat_nearness(const Moment& moment);
    Plate<Nearness> solid_nearness(const Space& space, const Plate<Nearness>& solids);

    /// It has one of these two.
    std::optional<Renderer<Premultiplied>> colors_;
    std::optional<Renderer<Light>> light_;
    std::optional<Renderer<Premultiplied>> sky_;
    /// With nothing to put under it, this only gives the sky straight alpha.
    Underlay straightener_;
    std::optional<Renderer<Id>> ids_;
    StageOutput<Nearness, std::vector<float>> nearness_;
};

} // namespace seedreel
