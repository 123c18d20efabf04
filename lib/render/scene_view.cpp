#include "render/scene_view.hpp"

#include "image/compose.hpp"
#include "system/stopwatch.hpp"

namespace seedreel {

SceneView::SceneView(Scene scene, Size size)
    : scene_(std::move(scene)), simulation_(scene_.model->simulate(scene_.settings)),
      list_(size, transparent, scene_.settings.antialias), layers_(scene_.settings, size) {
    list_.is_matte = scene_.settings.has_layers_behind();
}

std::uint64_t SceneView::seek(const Fraction& time, int threads) {
    const Stopwatch stopwatch(Stage::simulate);
    time_ = time;
    simulation_->seek(time, threads);
    return simulation_->hash();
}

bool SceneView::update_backdrop(Renderer& renderer, bool have_layers_changed) {
    if (std::exchange(backdrop_generation_, list_.generation()) == list_.generation() &&
        !have_layers_changed) {
        return false;
    }
    backdrop_ = Image(list_.size, scene_.background_at(time_));
    if (!list_.backcloth.empty()) {
        DrawList sky(list_.size, scene_.background_at(time_), list_.antialias);
        sky.live = list_.backcloth;
        renderer.draw_once(sky, backdrop_);
    }
    layers_.lay_on(backdrop_, LayerStack::Side::behind);
    return true;
}

const ChangeMap& SceneView::draw(Renderer& renderer, RenderTarget& target, std::vector<Rect> overdrawn) {
    {
        const Stopwatch stopwatch(Stage::describe);
        list_.background = list_.is_matte ? transparent : scene_.background_at(time_);
        // What settled under other keyframed values must be drawn again.
        const auto is_in_list = [](const std::string& key) { return !key.starts_with("layers."); };
        if (auto look = scene_.settings.animation.look_at(time_, is_in_list); look != look_) {
            look_ = std::move(look);
            list_.clear_settled();
        }
        simulation_->describe(list_);
    }
    {
        const Stopwatch stopwatch(Stage::compose);
        const bool have_layers_changed = layers_.seek(time_);
        std::ranges::copy(layers_.front_areas(), std::back_inserter(overdrawn));
        if (list_.is_matte && update_backdrop(renderer, have_layers_changed)) {
            overdrawn.push_back(Rect::of(list_.size));
        }
        list_.overdrawn = std::move(overdrawn);
    }
    const Serial held = target.serial;
    const ChangeMap& changes = renderer.draw(list_, target);

    const Stopwatch stopwatch(Stage::compose);
    for (const Rect area : list_.is_matte ? changes.since(held) : std::vector<Rect>()) {
        lay_under(area, backdrop_, target.image);
        if (scene_.is_transparent()) {
            unpremultiply(area, target.image);
        }
    }
    layers_.lay_on(target.image, LayerStack::Side::front);
    return changes;
}

} // namespace seedreel
