#include "render/pass_renderer.hpp"

#include "render/inverse_depth.hpp"

namespace seedreel {
namespace {

Vec3 world_normal(ViewNormal stored, const Camera& camera, Vec2 place) {
    const Vec2 flat{(stored.right - 32768) / 16384.0, (stored.up - 32768) / 16384.0};
    const ViewBasis basis(camera, camera.eye + camera.ray_through(place));
    return basis.right * flat.x + basis.up * flat.y +
           basis.to_eye * std::sqrt(std::max(1 - dot(flat, flat), 0.0));
}

} // namespace

void find_distances(const Space& space, ImageSpan<const InverseDepth> solids, Rect area,
                    ImageSpan<Distance> result) {
    compute(area, result, [&](int x, int y) {
        const double inverse_depth = inverse_depth_at(space, solids, x, y);
        return Distance{inverse_depth == 0 ? 0 : static_cast<float>(1 / inverse_depth)};
    });
}

void find_normals(const Space& space, ImageSpan<const InverseDepth> solids,
                  ImageSpan<const ViewNormal> stored, Rect area, ImageSpan<Normal> result) {
    compute(area, result, [&](int x, int y) {
        if (solids.at(x, y)->value > 0) {
            return Normal(world_normal(*stored.at(x, y), space.camera, {x + 0.5, y + 0.5}));
        }
        return inverse_depth_at(space, solids, x, y) == 0 ? Normal() : Normal(space.studio->backdrop->normal);
    });
}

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
            find_normals(*normals_->list().space, normals_->inverse_depth(), drawn.image, area, result);
        });
    }
    Plate<Id> ids = ids_->draw(std::move(moment.geometry), moment.background, moment.has_new_look);
    if (pass_ == Pass::id) {
        return ids;
    }
    const Stopwatch stopwatch(Phase::compose);
    return distances_.repainted({}, ids.size(), whole(ids.size()), [&](Rect area, auto result) {
        find_distances(*ids_->list().space, ids_->inverse_depth(), area, result);
    });
}

} // namespace seedreel
