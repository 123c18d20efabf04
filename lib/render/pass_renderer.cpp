#include "render/pass_renderer.hpp"

#include "core/base/float_math.hpp"

namespace seedreel {
namespace {

/// Returns the inverse depth of the solid at a pixel. Where there is no solid, it returns the inverse depth
/// of the studio's backdrop, or 0 if there is no backdrop.
double inverse_depth_at(const Space& space, ImageSpan<const InverseDepth> solids, int x, int y) {
    const float solid = solids.at(x, y)->value;
    const bool has_backdrop = space.studio && space.studio->backdrop;
    return solid == 0 && has_backdrop
               ? space.studio->backdrop->inverse_depth_at(space.camera, {x + 0.5, y + 0.5})
               : solid;
}

Vec3 world_normal(ViewNormal stored, const Camera& camera, Vec2 place) {
    const Vec2 flat{(stored.right - 32768) / 16384.0, (stored.up - 32768) / 16384.0};
    const ViewBasis basis(camera, camera.eye + camera.ray_through(place));
    return basis.right * flat.x + basis.up * flat.y +
           basis.to_eye * std::sqrt(std::max(1 - dot(flat, flat), 0.0));
}

} // namespace

void add_backdrop(const Space& space, ImageSpan<const InverseDepth> solids, Rect area,
                  ImageSpan<InverseDepth> result) {
    compute(area, result, [&](int x, int y) {
        return InverseDepth{static_cast<float>(inverse_depth_at(space, solids, x, y))};
    });
}

void find_inverse_depth(ImageSpan<const Id> ids, std::span<const float> inverse_depth_by_id, Rect area,
                        ImageSpan<InverseDepth> result) {
    const auto width = static_cast<std::size_t>(area.width());
    const Rect source = area.grown(1).within(Rect::of(ids.size()));
    // These buffers hold the rows above, at and below the current row, with one more pixel at both ends. That
    // pixel stays 0 beyond the frame's side, and a row beyond the frame repeats the nearest one.
    std::array<std::vector<float>, 3> rows;
    rows.fill(std::vector<float>(width + 2));
    const auto look_up = [&](int y) {
        std::ranges::rotate(rows, rows.begin() + 1);
        std::ranges::transform(ids.row(std::clamp(y, source.top, source.bottom - 1), source),
                               rows[2].begin() + (source.left - area.left + 1),
                               [&](Id id) { return inverse_depth_by_id[id.number]; });
    };
    look_up(area.top - 1);
    look_up(area.top);
    for (int y = area.top; y < area.bottom; ++y) {
        look_up(y + 1);
        InverseDepth* row = result.at(area.left, y);
        for (std::size_t x = 0; x < width; ++x) {
            row[x].value = greatest(greatest({rows[1][x], rows[1][x + 1], rows[1][x + 2]}),
                                    greatest(rows[0][x + 1], rows[2][x + 1]));
        }
    }
}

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
