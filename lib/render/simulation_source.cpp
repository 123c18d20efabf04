#include "render/image_source.hpp"
#include "render/inverse_depth.hpp"
#include "render/supersampler.hpp"
#include "render/world.hpp"

namespace seedreel {
namespace {

bool is_defocused(const Scene& scene, Depth depth) {
    return scene.model->depth() == depth && scene.settings.strongest_lens().aperture > 0;
}

/// Draws a simulation's colours, and also its sky and its depth if later stages need them. The colours, the
/// sky and a 2D scene's depth have separate renderers, so each is redone only where it changed.
class SimulationSource final : public ImageSource {
public:
    SimulationSource(gl::Device& device, const Scene& scene, Size size);

    Drawing draw(std::int64_t seed, const FrameTime& time, int threads) override;
    [[nodiscard]] std::uint64_t state() const override { return world_.state(); }

private:
    Plate<Color> draw_sky(const Moment& moment);
    Plate<InverseDepth> draw_flat_inverse_depth(const Moment& moment);
    Plate<InverseDepth> solid_inverse_depth(const Space& space, const Plate<InverseDepth>& solids);

    Size size_;
    /// How many times as finely as `size_` the world is described and drawn.
    int factor_;
    World world_;
    /// Exactly one of these two renderers exists: `linear_colors_` if the scene has a studio and its lens
    /// keeps highlights, and `colors_` otherwise.
    std::optional<Supersampler<Premultiplied>> colors_;
    std::optional<Supersampler<LinearRgba>> linear_colors_;
    std::optional<Supersampler<Premultiplied>> sky_;
    /// This stage only converts the sky to straight alpha. It is given nothing to put under the sky.
    Underlay straightener_;
    std::optional<GeometryRenderer<Id>> ids_;
    StageOutput<InverseDepth, std::vector<float>> inverse_depth_;
};

SimulationSource::SimulationSource(gl::Device& device, const Scene& scene, Size size)
    : size_(size), factor_(scene.settings.supersample),
      world_(scene, {size.width * factor_, size.height * factor_}) {
    const DrawStyle style{.size = size,
                          .antialias = scene.settings.antialias,
                          .is_matte = scene.settings.has_layers_behind(),
                          .keeps_depth = is_defocused(scene, Depth::solid),
                          .compares_blocks = scene.settings.strongest_lens().aperture > 0};
    if (scene.settings.lens.highlights && scene.model->has_studio()) {
        linear_colors_.emplace(device, style, factor_);
    } else {
        colors_.emplace(device, style, factor_);
    }
    if (scene.settings.has_layers_behind()) {
        sky_.emplace(device, DrawStyle{.size = size, .antialias = scene.settings.antialias}, factor_);
    }
    if (is_defocused(scene, Depth::layered)) {
        ids_.emplace(device,
                     DrawStyle{.size = size, .pass = Pass::id, .is_matte = true, .compares_blocks = true});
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
        drawing.inverse_depth = draw_flat_inverse_depth(moment);
    }
    const auto draw_with = [&](auto& renderer) {
        const auto picture =
            renderer.draw(std::move(moment.geometry), moment.background, moment.has_new_look);
        drawing.picture = picture;
        drawing.background = renderer.list().background();
        if (renderer.list().style.keeps_depth) {
            drawing.inverse_depth =
                solid_inverse_depth(renderer.frame_space(), {renderer.inverse_depth(), picture.dirty});
        }
    };
    linear_colors_ ? draw_with(*linear_colors_) : draw_with(*colors_);
    return drawing;
}

Plate<Color> SimulationSource::draw_sky(const Moment& moment) {
    Geometry sky;
    sky.sky = moment.geometry.sky;
    // Without a sky, only the background colour can change this plate. A kind has a sky always or never.
    const bool has_new_look = moment.has_new_look && sky.sky;
    return straightener_(sky_->draw(std::move(sky), moment.background, has_new_look), std::nullopt,
                         moment.background != transparent);
}

Plate<InverseDepth> SimulationSource::draw_flat_inverse_depth(const Moment& moment) {
    const Plate<Id> ids = ids_->draw(factor_ == 1 ? moment.geometry : world_.geometry(size_),
                                     moment.background, moment.has_new_look);
    const Stopwatch stopwatch(Phase::compose);
    // A pixel's depth depends on the ids of its neighbours too.
    std::vector<Rect> reached = ids.dirty;
    std::ranges::transform(reached, reached.begin(), [](Rect area) { return area.grown(1); });
    const std::vector<float>& by_id = moment.geometry.inverse_depth_by_id;
    return inverse_depth_.repainted(
        by_id, ids.size(), joined(ids.size(), reached, {}),
        [&](Rect area, auto result) { find_inverse_depth(ids.image, by_id, area, result); });
}

Plate<InverseDepth> SimulationSource::solid_inverse_depth(const Space& space,
                                                          const Plate<InverseDepth>& solids) {
    if (!space.studio || !space.studio->backdrop) {
        return solids;
    }
    const Stopwatch stopwatch(Phase::compose);
    return inverse_depth_.repainted({}, solids.size(), solids.dirty, [&](Rect area, auto result) {
        add_backdrop(space, solids.image, area, result);
    });
}

} // namespace

std::unique_ptr<ImageSource> make_simulation_source(gl::Device& device, const Scene& scene, Size size) {
    return std::make_unique<SimulationSource>(device, scene, size);
}

} // namespace seedreel
