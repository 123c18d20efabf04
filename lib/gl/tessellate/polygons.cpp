#include "gl/tessellate/polygons.hpp"

namespace seedreel::gl {
namespace {

/// About 15 MB of them.
constexpr std::size_t most_polygons = std::size_t{1} << 16U;

/// How far a polygon may reach beyond its region, in pixels.
constexpr int guard_band = 2040;

/// What lies where dot(normal, point) is `limit` or less.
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
            // Always from the inside, so that two polygons which share this edge get the same point.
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

int solid_style_for(const DrawList& list) {
    if (list.style.pass != Pass::color) {
        return list.style.pass == Pass::normal ? normal_style : id_style;
    }
    if (list.space && list.space->studio) {
        return surface_style;
    }
    return list.space && list.space->shading.material == Material::metal ? metal_style : plastic_style;
}

template <class Item> std::uint32_t append(std::vector<Item>& all, std::span<const Item> items) {
    all.insert(all.end(), items.begin(), items.end());
    return static_cast<std::uint32_t>(all.size() - items.size());
}

} // namespace

void Polygons::start(Rect region, const DrawList& list) {
    if (list.space) {
        camera_ = list.space->camera;
        fog_ = fog_inputs(camera_, list.space->shading, list.fog());
    }
    solid_style_ = solid_style_for(list);
    hard_edges_ = !list.style.antialias && !list.space;
    takes_shortcuts_ = list.style.takes_shortcuts;
    opaque_ = list.background() != transparent;
    matte_ = list.style.is_matte;

    region_ = region;
    polygons_.clear();
    corners_.clear();
    attributes_.clear();
    paints_.clear();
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

Damage Polygons::covered_blocks(Size frame) const {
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
