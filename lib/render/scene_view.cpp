#include "render/scene_view.hpp"

#include "image/compose.hpp"
#include "lens/film.hpp"
#include "render/passes.hpp"
#include "system/stopwatch.hpp"

namespace seedreel {
namespace {

DrawList list_for(Pass pass, const Scene& scene, Size size) {
    DrawList list(size, transparent, scene.settings.antialias && pass == Pass::color);
    list.pass = pass;
    list.is_matte = pass != Pass::color || scene.settings.has_layers_behind();
    const bool has_aperture = scene.settings.peak("lens.aperture", scene.settings.lens.aperture) > 0;
    list.keeps_depth =
        scene.kind->depth == Depth::solid && (pass == Pass::color ? has_aperture : pass != Pass::id);
    return list;
}

bool is_lens_key(const std::string& key) { return key.starts_with("lens."); }

} // namespace

SceneView::SceneView(Scene scene, Size size, Pass pass)
    : scene_(std::move(scene)), simulation_(scene_.model->simulate(scene_.settings)),
      list_(list_for(pass, scene_, size)), layers_(pass == Pass::color ? scene_.settings : Settings(), size),
      lens_(scene_.settings.lens), lens_animator_(scene_.settings.animation, lens_.keys(), "lens.") {}

std::uint64_t SceneView::seek(const Fraction& time, int threads) {
    const Stopwatch stopwatch(Stage::simulate);
    time_ = time;
    lens_animator_.apply(time);
    simulation_->seek(time, threads);
    return simulation_->hash();
}

const ChangeMap& SceneView::draw(Renderer& renderer, RenderTarget& target, std::vector<Rect> overdrawn) {
    describe();
    const bool is_picture = list_.pass == Pass::color;
    std::ranges::copy(is_picture ? prepare_effects(renderer) : std::vector{Rect::of(list_.size)},
                      std::back_inserter(overdrawn));
    list_.overdrawn = std::move(overdrawn);

    const Serial held = target.serial;
    const ChangeMap& changes = renderer.draw(list_, target);

    const Stopwatch stopwatch(Stage::compose);
    if (is_picture) {
        apply_effects(renderer, changes.since(held), target.image);
    } else if (list_.pass != Pass::id) {
        finish_solid_pass(list_, renderer.nearness(), target.image);
    }
    return changes;
}

void SceneView::describe() {
    const Stopwatch stopwatch(Stage::describe);
    list_.surroundings = scene_.background_at(time_);
    list_.background = list_.is_matte ? transparent : list_.surroundings;
    // What settled under other keyframed values must be drawn again.
    const auto is_in_list = [](const std::string& key) {
        return !key.starts_with("layers.") && !is_lens_key(key);
    };
    if (auto blends = scene_.settings.animation.blends_at(time_, is_in_list); blends != blends_) {
        blends_ = std::move(blends);
        list_.clear_settled();
    }
    simulation_->describe(list_);
}

std::vector<Rect> SceneView::prepare_effects(Renderer& renderer) {
    const Stopwatch stopwatch(Stage::compose);
    const bool have_layers_changed = layers_.seek(time_);
    const bool has_sky_changed =
        std::exchange(underlay_generation_, list_.generation()) != list_.generation();
    const bool has_underlay_changed = list_.is_matte && (have_layers_changed || has_sky_changed);
    if (has_underlay_changed) {
        paint_underlay(renderer);
    }
    const auto lens_blends = scene_.settings.animation.blends_at(time_, is_lens_key);
    const bool has_lens_changed = std::exchange(lens_blends_, lens_blends) != lens_blends;
    const bool spreads_light = lens_.bloom > 0 || is_defocused();
    return has_underlay_changed || has_lens_changed || spreads_light ? std::vector{Rect::of(list_.size)}
                                                                     : layers_.front_areas();
}

void SceneView::paint_underlay(Renderer& renderer) {
    underlay_ = Image(list_.size, list_.surroundings);
    if (!list_.backcloth.empty()) {
        DrawList sky(list_.size, list_.surroundings, list_.antialias);
        sky.live = list_.backcloth;
        renderer.draw_once(sky, underlay_);
    }
    layers_.lay_on(underlay_, LayerStack::Side::behind);
}

void SceneView::apply_effects(Renderer& renderer, std::span<const Rect> fresh, MutableImageView image) {
    if (list_.is_matte) {
        for (const Rect area : fresh) {
            lay_under(area, underlay_, image);
            if (scene_.is_transparent()) {
                unpremultiply(area, image);
            }
        }
    }
    if (is_defocused()) {
        depth_of_field_.apply(lens_.aperture, lens_.focus_distance(list_.focus), nearness(renderer), image);
    }
    if (lens_.bloom > 0) {
        bloom_.apply(lens_.bloom, image);
    }
    if (lens_.vignette > 0 || lens_.dither > 0) {
        for (const Rect area : fresh) {
            vignette_and_dither(lens_.vignette, lens_.dither, area, image);
        }
    }
    layers_.lay_on(image, LayerStack::Side::front);
}

const Raster<float>& SceneView::nearness(Renderer& renderer) {
    if (list_.camera) {
        if (!list_.studio || !list_.studio->backdrop) {
            return renderer.nearness();
        }
        nearness_ = renderer.nearness();
        add_backdrop_nearness(list_, nearness_);
        return nearness_;
    }
    // Flat shapes have no depth, but each id stands for a distance.
    DrawList ids = list_for(Pass::id, scene_, list_.size);
    simulation_->describe(ids);
    if (ids_.size() != list_.size) {
        ids_ = Image(list_.size);
        nearness_ = Raster<float>(Rect::of(list_.size));
    }
    renderer.draw_once(ids, ids_);
    nearness_from_ids(ids_, ids.nearness_by_id, nearness_);
    return nearness_;
}

} // namespace seedreel
