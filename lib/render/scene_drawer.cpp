#include "render/scene_drawer.hpp"

#include "render/passes.hpp"

namespace seedreel {
namespace {

bool is_defocused(const Scene& scene, Depth depth) {
    return scene.kind->depth == depth && scene.settings.strongest_lens().aperture > 0;
}

} // namespace

SceneDrawer::SceneDrawer(gl::Device& device, const Scene& scene, Size size) {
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

Drawing SceneDrawer::draw(Moment moment) {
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

Plate<Color> SceneDrawer::draw_sky(const Moment& moment) {
    Geometry sky;
    sky.sky = moment.geometry.sky;
    // Without a sky, only the background can change this. A kind has one always or never.
    const bool has_new_look = moment.has_new_look && sky.sky;
    return straightener_(sky_->draw(std::move(sky), moment.background, has_new_look), std::nullopt,
                         moment.background != transparent);
}

Plate<Nearness> SceneDrawer::draw_flat_nearness(const Moment& moment) {
    const Plate<Id> ids = ids_->draw(moment.geometry, moment.background, moment.has_new_look);
    const Stopwatch stopwatch(Phase::compose);
    return nearness_.repainted(
        moment.geometry.nearness_by_id, ids.size(), ids.damage.empty() ? Damage() : whole(ids.size()),
        [&](Rect, auto result) { find_nearness(ids.image, moment.geometry.nearness_by_id, result); });
}

Plate<Nearness> SceneDrawer::solid_nearness(const Space& space, const Plate<Nearness>& solids) {
    if (!space.studio || !space.studio->backdrop) {
        return solids;
    }
    const Stopwatch stopwatch(Phase::compose);
    return nearness_.repainted({}, solids.size(), solids.damage, [&](Rect area, auto result) {
        add_backdrop(space, solids.image, area, result);
    });
}

} // namespace seedreel
