#include "gl/tessellate/occlusion_buffer.hpp"

#include "base/float_math.hpp"
#include <utility>

namespace seedreel::gl {
namespace {

/// In pixels: from the middle of 2x2 of them to their farthest sample, and what flat faces, snapping and flat
/// balls can take off an outline.
constexpr double outline_margin = 2.5;

/// Ends and radius are in the buffer's cells.
SEEDREEL_VECTOR_CODE void add_capsule(Float3 from, Float3 to, float radius, Rect area,
                                      Raster<float>& depths) {
    const Float3 axis = to - from;
    const float per_length = 1 / (axis.x * axis.x + axis.y * axis.y + 1e-6F);
    for (int y = area.top; y < area.bottom; ++y) {
        float* __restrict row = depths.at(0, y);
        const float down = static_cast<float>(y) + 0.5F - from.y;
        for (int x = area.left; x < area.right; ++x) {
            const float across = static_cast<float>(x) + 0.5F - from.x;
            const float t = unit_clamp((across * axis.x + down * axis.y) * per_length);
            const bool is_inside =
                squared(across - axis.x * t) + squared(down - axis.y * t) < radius * radius;
            row[x] = greatest(row[x], is_inside ? from.z + axis.z * t : 0);
        }
    }
}

} // namespace

void OcclusionBuffer::fill(const DrawList& list) {
    is_filled_ = !list.interiors.empty();
    if (!is_filled_) {
        return;
    }
    if (const Rect area = Rect::of({(list.style.size.width + 1) / 2, (list.style.size.height + 1) / 2});
        depths_.area() != area) {
        depths_ = Raster<float>(area);
    }
    std::ranges::fill(depths_.values(), 0.0F);
    const Camera& camera = list.space->camera;
    for (const Occluder& inside : list.interiors) {
        const auto [nearest, farthest] =
            std::minmax({camera.depth_of(inside.from), camera.depth_of(inside.to)});
        const double radius = (camera.focal_length * inside.radius / farthest - outline_margin) / 2;
        // The near plane cuts a solid open.
        if (nearest < camera.near + 4 * inside.radius || radius < 1) {
            continue;
        }
        const Vec3 from = camera.project(inside.from);
        const Vec3 to = camera.project(inside.to);
        const Bounds bounds{Vec2{std::min(from.x, to.x), std::min(from.y, to.y)} * 0.5 - Vec2{radius, radius},
                            Vec2{std::abs(to.x - from.x), std::abs(to.y - from.y)} * 0.5 +
                                Vec2{radius, radius} * 2};
        constexpr Float3 to_cells{0.5F, 0.5F, 1};
        add_capsule(to_floats(from) * to_cells, to_floats(to) * to_cells, static_cast<float>(radius),
                    bounds.pixels_in(depths_.area()), depths_);
    }
}

bool OcclusionBuffer::hides(Bounds area, double depth) const {
    if (!is_filled_) {
        return false;
    }
    const Rect cells = Bounds{area.corner * 0.5, area.size * 0.5}.pixels_in(depths_.area());
    for (int y = cells.top; y < cells.bottom; ++y) {
        if (std::any_of(depths_.at(cells.left, y), depths_.at(cells.right, y),
                        [own = static_cast<float>(depth)](float front) { return front <= own; })) {
            return false;
        }
    }
    return true;
}

bool OcclusionBuffer::hides(Vec3 start_a, Vec3 start_b, Vec3 end_a, Vec3 end_b) const {
    if (!is_filled_) {
        return false;
    }
    // In short parts, since the bounds of a slanting strip hold much else.
    constexpr double part_length = 12;
    const int parts =
        floor_to_int(std::min(
            std::min(std::abs(end_a.x - start_a.x), std::abs(end_a.y - start_a.y)) / part_length, 63.0)) +
        1;
    const Vec3 step_a = (end_a - start_a) * (1.0 / parts);
    const Vec3 step_b = (end_b - start_b) * (1.0 / parts);
    for (int part = 0; part < parts; ++part) {
        const Vec3 a = std::exchange(start_a, start_a + step_a);
        const Vec3 b = std::exchange(start_b, start_b + step_b);
        const auto [left, right] = std::minmax({a.x, b.x, start_a.x, start_b.x});
        const auto [top, bottom] = std::minmax({a.y, b.y, start_a.y, start_b.y});
        if (!hides({{left, top}, {right - left, bottom - top}}, std::max({a.z, b.z, start_a.z, start_b.z}))) {
            return false;
        }
    }
    return true;
}

} // namespace seedreel::gl
