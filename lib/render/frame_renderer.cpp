#include "render/frame_renderer.hpp"

#include "system/stopwatch.hpp"

namespace seedreel {

FrameRenderer::Result FrameRenderer::draw(const Scene& scene, const Fraction& offset, int threads,
                                          RenderTarget& target) {
    const Size size = target.image.size();
    if (!scene_ || scene_->model != scene.model || scene_->settings.seed != scene.settings.seed ||
        list_->size != size) {
        list_.emplace(size, transparent, scene.settings.antialias);
        simulation_ = scene.model->simulate(scene.settings);
        scene_ = scene;
    }
    const Fraction time = scene.time_at(offset);
    list_->background = scene.background_at(time);
    // What settled under other keyframed values must be drawn again.
    if (auto look = scene.settings.animation.look_at(time); look != look_) {
        look_ = std::move(look);
        list_->clear_settled();
    }

    std::uint64_t state = 0;
    {
        const Stopwatch stopwatch(Stage::simulate);
        simulation_->seek(time, threads);
        state = simulation_->hash();
    }
    {
        const Stopwatch stopwatch(Stage::describe);
        simulation_->describe(*list_);
    }
    return {state, renderer_.draw(*list_, target)};
}

} // namespace seedreel
