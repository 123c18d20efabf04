#include "render/image_source.hpp"
#include "render/pass_renderer.hpp"
#include "render/world.hpp"

namespace seedreel {
namespace {

bool is_defocused(const Scene& scene, Depth depth) {
    return scene.kind->depth == depth && scene.settings.strongest_lens().aperture > 0;
}

/// Draws a simulation's colours, and also its sky and its depth if later stages need them. Each of those has
/// a renderer of its own, so each is redone only where it changed.
class SimulationSource final : public ImageSource {
public:
    SimulationSource(gl::Device& device, const Scene& scene, Size size);

    Drawing draw(std::int64_t seed, const FrameTime& time, int threads) override;
    [[nodiscard]] std::uint64_t state() const override { return world_.state(); }

private:
    Plate<Color> draw_sky(const Moment& moment);
    Plate<Nearness> draw_flat_nearness(const Moment& moment);
    Plate<Nearness> solid_nearness(const Space& space, const Plate<Nearness>& solids);

    World world_;
    /// A scene has exactly one of these two renderers.
    std::optional<Renderer<Premultiplied>> colors_;
    std::optional<Renderer<Light>> light_;
    std::optional<Renderer<Premultiplied>> sky_;
    /// This stage has nothing to put under the sky, so it only converts it to straight alpha.
    Underlay straightener_;
    std::optional<Renderer<Id>> ids_;
    StageOutput<Nearness, std::vector<float>> nearness_;
};

SimulationSource::SimulationSource(gl::Device& device, const Scene& scene, Size size) : world_(scene, size) {
    const DrawStyle style{.size = size,
                          .antialias = scene.settings.antialias,
                          .is_matte = scene.settings.has_layers_behind(),
                          .keeps_depth = is_defocused(scene, Depth::solid)};
    if (scene.settings.lens.highlights && scene.model->has_studio()) {
        light_.emplace(device, style);
    } else {
        colors_.emplace(device, style);
    }
    if (scene.settings.has_layers_behind()) {
        sky_.emplace(device, DrawStyle{.size = size, .antialias = scene.settings.antialias});
    }
    if (is_defocused(scene, Depth::layered)) {
        ids_.emplace(device, DrawStyle{.size = size, .pass = Pass::id, .is_matte = true});
    }
}

Drawing SimulationSource::draw(std::int64_t seed, const FrameTime& time, int threads) {
    Moment moment = world_.at(seed, time, threads);
    Drawing drawing;
    drawing.fade = moment.geometry.fade;
    drawing.subject_distance = moment.geometry.subject_distance;
    if (sky_) {
        drawing.sky = draw_sky(moment);
    } else if (const auto& space = moment.geometry.space;
               space && !(space->studio && space->studio->backdrop)) {
        drawing.plain_beyond = 1 / space->camera.far;
    }
    if (ids_) {
        drawing.nearness = draw_flat_nearness(moment);
    }
    const auto draw_with = [&](auto& renderer) {
        const auto picture =
            renderer.draw(std::move(moment.geometry), moment.background, moment.has_new_look);
        drawing.picture = picture;
        drawing.background = renderer.list().background();
        if (renderer.list().style.keeps_depth) {
            drawing.nearness = solid_nearness(*renderer.list().space, {renderer.nearness(), picture.damage});
        }
    };
    light_ ? draw_with(*light_) : draw_with(*colors_);
    return drawing;
}

Plate<Color> SimulationSource::draw_sky(const Moment& moment) {
    Geometry sky;
    sky.sky = moment.geometry.sky;
    // Without a sky, only the background can change this. A kind has one always or never.
    const bool has_new_look = moment.has_new_look && sky.sky;
    return straightener_(sky_->draw(std::move(sky), moment.background, has_new_look), std::nullopt,
                         moment.background != transparent);
}

Plate<Nearness> SimulationSource::draw_flat_nearness(const Moment& moment) {
    const Plate<Id> ids = ids_->draw(moment.geometry, moment.background, moment.has_new_look);
    const Stopwatch stopwatch(Phase::compose);
    return nearness_.repainted(
        moment.geometry.nearness_by_id, ids.size(), ids.damage.empty() ? Damage() : whole(ids.size()),
        [&](Rect, auto result) { find_nearness(ids.image, moment.geometry.nearness_by_id, result); });
}

Plate<Nearness> SimulationSource::solid_nearness(const Space& space, const Plate<Nearness>& solids) {
    if (!space.studio || !space.studio->backdrop) {
        return solids;
    }
    const Stopwatch stopwatch(Phase::compose);
    return nearness_.repainted({}, solids.size(), solids.damage, [&](Rect area, auto result) {
        add_backdrop(space, solids.image, area, result);
    });
}

} // namespace

std::unique_ptr<ImageSource> make_simulation_source(gl::Device& device, const Scene& scene, Size size) {
    return std::make_unique<SimulationSource>(device, scene, size);
}

} // namespace seedreel
