#include "render/pass_renderer.hpp"

namespace seedreel {

PassRenderer::PassRenderer(gl::Device& device, const Scene& scene, Size size, Pass pass)
    : pass_(pass), world_(scene, size) {
    const DrawStyle style{.size = size, .pass = pass, .is_matte = true, .keeps_depth = pass != Pass::id};
    if (pass == Pass::normal) {
        normals_.emplace(device, style);
    } else {
        ids_.emplace(device, style);
    }
}

ForAnyPass<Plate> PassRenderer::render_pass(std::int64_t seed, const FrameTime& time, int threads) {
    Moment moment = world_.at(seed, time, threads);
    // Normals and distances are redone in full. They include the backdrop, which is not a shape, and so
    // leaves no dirty region when the camera moves.
    if (pass_ == Pass::normal) {
        const auto drawn = normals_->draw(std::move(moment.geometry), moment.background, moment.has_new_look);
        const Stopwatch stopwatch(Phase::compose);
        return world_normals_.repainted({}, drawn.size(), whole(drawn.size()), [&](Rect area, auto result) {
            find_normals(*normals_->list().space, normals_->nearness(), drawn.image, area, result);
        });
    }
    const Plate<Id> ids = ids_->draw(std::move(moment.geometry), moment.background, moment.has_new_look);
    if (pass_ == Pass::id) {
        return ids;
    }
    const Stopwatch stopwatch(Phase::compose);
    return distances_.repainted({}, ids.size(), whole(ids.size()), [&](Rect area, auto result) {
        find_distances(*ids_->list().space, ids_->nearness(), area, result);
    });
}

} // namespace seedreel
