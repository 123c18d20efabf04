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
    Plate<Nearness> solid_nearness(const Damage& damage);

    Renderer<Premultiplied> colors_;
    std::optional<Renderer<Premultiplied>> sky_;
    Underlay sky_flattener_;
    std::optional<Renderer<Id>> ids_;
    StageOutput<Nearness> nearness_;
};

} // namespace seedreel
