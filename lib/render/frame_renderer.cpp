#include "render/frame_renderer.hpp"

#include "system/stopwatch.hpp"

namespace seedreel {

FrameRenderer::Result FrameRenderer::draw(const Scene& scene, const Fraction& offset, int threads,
                                          RenderTarget& target) {
    const Size size = target.image.size();
    if (!scene_ || scene_->model != scene.model || scene_->settings.seed != scene.settings.seed ||
        list_->size != size) {
        list_.emplace(size, scene.background(), scene.settings.antialias);
        simulation_ = scene.model->simulate(scene.settings);
        scene_ = scene;
    }
    std::uint64_t state = 0;
    {
        const Stopwatch stopwatch(Stage::simulate);
        simulation_->seek(scene.time_at(offset), threads);
        state = simulation_->hash();
    }
    {
        const Stopwatch stopwatch(Stage::describe);
        simulation_->describe(*list_);
    }
    return {state, renderer_.draw(*list_, target)};
}

} // namespace seedreel
