#include "draw/gl/tessellate/polygons.hpp"

#include "core/base/float_math.hpp"

#include <utility>

namespace seedreel::gl {
namespace {

/// The margin, in pixels, by which a capsule is shrunk in the occlusion buffer. It covers the distance from
/// the centre of a 2x2 cell to its farthest sample, and the most that flat faces, snapping and flat balls can
/// take off a silhouette.
constexpr double outline_margin = 2.5;

/// Draws a projected capsule into the occlusion buffer `depths`, within `area`. The radius and the ends' x
/// and y are measured in the buffer's cells.
SEEDREEL_VECTOR_CODE void add_capsule(Float3 from, Float3 to, float radius, Rect area,
                                      ImageOf<float>& depths) {
    const Float3 axis = to - from;
    const float per_length = 1 / (axis.x * axis.x + axis.y * axis.y + 1e-6F);
    for (int y = area.top; y < area.bottom; ++y) {
        float* __restrict row = depths.at(0, y);
        const float down = static_cast<float>(y) + 0.5F - from.y;
        for (int x = area.left; x < area.right; ++x) {
            const float across = static_cast<float>(x) + 0.5F - from.x;
            const float t = saturate((across * axis.x + down * axis.y) * per_length);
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
        depths_ = ImageOf<float>(area);
    }
    std::ranges::fill(depths_.pixels(), 0.0F);
    const Camera& camera = list.space->camera;
    for (const Occluder& inside : list.interiors) {
        const auto [nearest, farthest] =
            std::minmax({camera.depth_of(inside.from), camera.depth_of(inside.to)});
        const double radius = (camera.focal_length * inside.radius / farthest - outline_margin) / 2;
        // A capsule close to the near plane is skipped, because that plane may cut its solid open.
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
                        [tested = static_cast<float>(depth)](float front) { return front <= tested; })) {
            return false;
        }
    }
    return true;
}

bool OcclusionBuffer::hides(Vec3 start_a, Vec3 start_b, Vec3 end_a, Vec3 end_b) const {
    if (!is_filled_) {
        return false;
    }
    // The strip is tested in short parts, because the bounding box of a long slanting strip is much larger
    // than the strip.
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

namespace {

/// The number of polygons at which a set is full. They take about 15 MB.
constexpr std::size_t most_polygons = std::size_t{1} << 16U;

/// How far a polygon may reach beyond its region, in pixels.
constexpr int guard_band = 2040;

/// Clips a polygon to the half plane where `dot(normal, point)` is at most `limit`, and returns the new
/// corners.
std::vector<Vec2> cut(const std::vector<Vec2>& corners, Vec2 normal, double limit) {
    std::vector<Vec2> kept;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        Vec2 a = corners[i];
        Vec2 b = corners[(i + 1) % corners.size()];
        const bool inside = dot(normal, a) <= limit;
        if (inside) {
            kept.push_back(a);
        }
        if (inside != (dot(normal, b) <= limit)) {
            // The crossing is always interpolated from the inside end, so that two polygons which share this
            // edge get the same point.
            if (!inside) {
                std::swap(a, b);
            }
            kept.push_back(mix(a, b, (limit - dot(normal, a)) / dot(normal, b - a)));
        }
    }
    return kept;
}

std::vector<Vec2> clipped(std::span<const Vec2> corners, Rect area) {
    std::vector<Vec2> kept(corners.begin(), corners.end());
    kept = cut(cut(kept, {-1, 0}, -area.left), {1, 0}, area.right);
    return cut(cut(kept, {0, -1}, -area.top), {0, 1}, area.bottom);
}

template <class Item> std::uint32_t append(std::vector<Item>& all, std::span<const Item> items) {
    all.insert(all.end(), items.begin(), items.end());
    return static_cast<std::uint32_t>(all.size() - items.size());
}

} // namespace

void Polygons::start(Rect region, const DrawList& list) {
    if (list.space) {
        camera_ = list.space->camera;
    }
    sample_content_ = sample_content_of(list);
    hard_edges_ = !list.style.antialias;
    takes_shortcuts_ = list.style.takes_shortcuts;
    opaque_ = list.background() != transparent;
    matte_ = list.style.is_matte;

    region_ = region;
    reserve(most_polygons);
    polygons_.clear();
    corners_.clear();
    attributes_.clear();
    paints_.clear();
}

void Polygons::reserve(std::size_t count) {
    // A shape may add polygons past the count.
    count += count / 8;
    polygons_.reserve(count);
    corners_.reserve(8 * count);
    attributes_.reserve(count * sizeof(FaceAttributes) / sizeof(Word));
}

Polygons Polygons::blank(Rect region) const {
    Polygons other;
    other.region_ = region;
    other.hard_edges_ = hard_edges_;
    other.opaque_ = opaque_;
    other.matte_ = matte_;
    return other;
}

bool Polygons::is_full() const { return polygons_.size() >= most_polygons; }

Rect Polygons::tessellate(ShapeCursor& shapes) {
    const std::size_t first = polygons_.size();
    for (const Shape* shape = nullptr; !is_full() && (shape = shapes.next()) != nullptr;) {
        std::visit(
            [this]<class Type>(const Type& typed) {
                if constexpr (!std::is_same_v<Type, ShapeGroup>) {
                    add(*this, typed);
                }
            },
            *shape);
    }
    Rect bounds;
    for (const Polygon& polygon : all().subspan(first)) {
        bounds = bounds.joined(polygon.area);
    }
    return bounds;
}

void Polygons::add_polygon(Shader shader, std::span<const Vec2> corners, std::span<const Word> attributes,
                           Coverage coverage) {
    Vec2 low = corners.front();
    Vec2 high = low;
    for (const Vec2 corner : corners) {
        low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
        high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
    if (high.x <= region_.left || low.x >= region_.right || high.y <= region_.top ||
        low.y >= region_.bottom) {
        return;
    }
    const Rect guard{region_.left - guard_band, region_.top - guard_band, region_.right + guard_band,
                     region_.bottom + guard_band};
    std::vector<Vec2> inside;
    if (low.x < guard.left || high.x > guard.right || low.y < guard.top || high.y > guard.bottom) {
        inside = clipped(corners, guard);
        corners = inside;
    }
    const Rect area{floor_to_int(std::max<double>(low.x, region_.left)),
                    floor_to_int(std::max<double>(low.y, region_.top)),
                    ceil_to_int(std::min<double>(high.x, region_.right)),
                    ceil_to_int(std::min<double>(high.y, region_.bottom))};
    shader.hard_edges = hard_edges_;
    shader.opaque = opaque_;
    shader.matte = matte_;
    polygons_.push_back({area, shader, coverage, static_cast<std::uint32_t>(corners.size()),
                         append(corners_, corners), append(attributes_, attributes)});
}

DirtyRegion Polygons::covered_blocks(Size frame) const {
    ChangeMap covered(frame);
    for (const Polygon& polygon : polygons_) {
        covered.mark(polygon.area, 1);
    }
    return covered.since(0);
}

void Polygons::fill(Rect area, const Paint& paint) {
    polygons_.push_back({area, {}, Coverage::fill, 0, 0, append(paints_, {&paint, 1})});
}

} // namespace seedreel::gl
