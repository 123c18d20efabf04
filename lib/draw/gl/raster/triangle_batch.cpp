#include "draw/gl/raster/triangle_batch.hpp"

#include "core/base/math.hpp"

#include <bit>
#include <span>

namespace seedreel::gl {
namespace {

/// Returns a rectangle that contains the centre of every texel with a sample in the polygon. The rectangle is
/// aligned with the polygon's longest side.
std::array<Vec2, 4> enclosed(std::span<const Vec2> corners, const TileSpace& space) {
    Vec2 along;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 side = corners[(i + 1) % corners.size()] - corners[i];
        along = dot(side, side) > dot(along, along) ? side : along;
    }
    along = normalized(along);
    const auto extent = [&](Vec2 axis) {
        const auto [low, high] = std::ranges::minmax(corners, {}, [axis](Vec2 at) { return dot(at, axis); });
        return std::array{axis * (dot(low, axis) - space.support(axis)),
                          axis * (dot(high, axis) + space.support(axis))};
    };
    const auto x = extent(along);
    const auto y = extent(perpendicular(along));
    return {x[0] + y[0], x[1] + y[0], x[1] + y[1], x[0] + y[1]};
}

/// Moves each side of a polygon outwards until it contains the centre of every texel with a sample in the
/// original, and writes the new corners to `wider`. Returns false if a corner is so sharp that it would move
/// too far.
bool widen(std::span<const Vec2> corners, const TileSpace& space, std::span<Vec2> wider) {
    // These limit how far a corner may move. Within them, a long thin polygon costs less to draw than its
    // enclosing rectangle, and stays inside the viewport.
    constexpr double short_move = 8 * 16;
    constexpr double long_move = 1024 * 16;
    Vec2 before = corners.front() - corners.back();
    double push_before = space.support(perpendicular(before));
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 after = corners[i + 1 == corners.size() ? 0 : i + 1] - corners[i];
        const double push_after = space.support(perpendicular(after));
        const Vec2 move = (before * push_after - after * push_before) * (1 / cross(before, after));
        const double limit = std::clamp(dot(after, after), short_move * short_move, long_move * long_move);
        if (!std::islessequal(dot(move, move), limit)) {
            return false;
        }
        wider[i] = corners[i] + move;
        before = after;
        push_before = push_after;
    }
    return true;
}

/// Returns the relative cost of splitting a quadrilateral along a diagonal. llvmpipe shades blocks of 4x2
/// texels, and shades a block twice if two triangles meet in it.
double seam_cost(Vec2 from, Vec2 to) { return std::abs(to.x - from.x) + 2 * std::abs(to.y - from.y); }

/// Returns the corners of a triangle fan that contains the centre of every texel with a sample in a convex
/// polygon, and few other centres. The polygon has three or four corners, which are in sixteenths of a pixel
/// and turn from x towards y. The returned span points into `room`.
std::span<const Vec2> conservative_outline(std::span<const Vec2> corners, const TileSpace& space,
                                           std::array<Vec2, 4>& room) {
    if (!widen(corners, space, room)) {
        room = enclosed(corners, space);
    } else if (corners.size() == 3) {
        return std::span(room).first(3);
    }
    if (seam_cost(room[1], room[3]) < seam_cost(room[0], room[2])) {
        room = {room[1], room[2], room[3], room[0]};
    }
    return room;
}

/// The number of vertices at which a batch is full. They are few enough to stay in the processor's cache
/// between being written and being drawn.
constexpr std::size_t most_vertices = 4096;

/// The most corners that a polygon can have, which is the count for an octagon that is clipped on four sides.
constexpr std::size_t most_corners = 12;
using Corners = std::array<Vec2, most_corners>;

double turn_at(Vec2 a, Vec2 b, Vec2 c) { return cross(b - a, c - b); }

} // namespace

void TriangleBatch::start(const Shader::Layout& layout, const TileSpace& space) {
    layout_ = &layout;
    space_ = space;
    words_ = 4 * static_cast<std::size_t>(layout.vectors());
    stride_ = layout.stride();
    // The buffers need spare room, because the polygon that fills the batch may add a rectangle for each of
    // its corners.
    constexpr std::size_t room = most_vertices + 4 * most_corners;
    positions_.resize(2 * room);
    attributes_.resize(room * stride_ + words_);
    indices_.resize(3 * room);
}

void TriangleBatch::clear() { count_ = index_count_ = 0; }

bool TriangleBatch::is_full() const { return count_ > most_vertices; }

void TriangleBatch::add_exact(std::span<const Vec2> corners, const Word* attributes,
                              std::span<const Vec2> visible) {
    Corners at;
    std::ranges::transform(corners, at.begin(),
                           [this](Vec2 corner) { return space_.point(snapped(corner)); });
    if (corners.size() == 4 && layout_->edges == 4) {
        add_quadrilateral({at[0], at[1], at[2], at[3]}, visible, attributes);
        return;
    }
    for (std::size_t i = 2; i < corners.size(); ++i) {
        add_triangle({at[0], at[i - 1], at[i]}, attributes);
    }
}

void TriangleBatch::add_triangle(std::array<Vec2, 3> corners, const Word* attributes) {
    const double turn = turn_at(corners[0], corners[1], corners[2]);
    if (turn < 0) {
        std::swap(corners[0], corners[2]);
    }
    if (turn != 0) {
        add_covered(corners, space_.sides_of(corners), attributes);
    }
}

void TriangleBatch::add_quadrilateral(std::array<Vec2, 4> at, std::span<const Vec2> visible,
                                      const Word* attributes) {
    if (cross(at[2] - at[0], at[3] - at[1]) < 0) {
        std::swap(at[0], at[2]);
    }
    std::array<double, 4> turns{};
    for (std::size_t i = 0; i < 4; ++i) {
        turns[i] = turn_at(at[(i + 3) % 4], at[i], at[(i + 1) % 4]);
    }
    if (std::ranges::min(turns) > 0) {
        std::array<Vec2, 4> drawn = at;
        std::ranges::transform(visible, drawn.begin(), [this](Vec2 corner) { return space_.point(corner); });
        if (cross(drawn[2] - drawn[0], drawn[3] - drawn[1]) < 0) {
            std::swap(drawn[0], drawn[2]);
        }
        add_covered(drawn, space_.sides_of(at), attributes);
        return;
    }
    for (std::size_t i = 0; i < 4; ++i) {
        const auto [a, b, c, d] = std::array{at[i], at[(i + 1) % 4], at[(i + 2) % 4], at[(i + 3) % 4]};
        // The diagonal from a to c lies inside.
        if (turns[(i + 1) % 4] >= 0 && turns[(i + 3) % 4] >= 0) {
            add_triangle({a, b, c}, attributes);
            add_triangle({a, c, d}, attributes);
            return;
        }
        if (turns[(i + 1) % 4] > 0 && turns[(i + 2) % 4] > 0 && turns[i] < 0 && turns[(i + 3) % 4] < 0) {
            // Two sides cross. Their edge equations keep the original end points, so that no crack opens next
            // to a neighbouring polygon.
            const Vec2 crossing = mix(a, b, cross(d - a, c - d) / cross(b - a, c - d));
            add_covered(std::array{crossing, b, c}, {space_.side(a, b), space_.side(b, c), space_.side(c, d)},
                        attributes);
            return;
        }
    }
}

void TriangleBatch::add_loose(std::span<const Vec2> corners, const Word* attributes) {
    Corners at;
    std::ranges::transform(corners, at.begin(), [this](Vec2 corner) { return space_.point(corner); });
    add_fan(std::span(at).first(corners.size()), attributes, {});
}

void TriangleBatch::add_covered(std::span<const Vec2> corners, const std::array<Plane, 4>& edges,
                                const Word* attributes) {
    std::array<Vec2, 4> room;
    add_fan(conservative_outline(corners, space_, room), attributes, edges);
}

void TriangleBatch::add_fan(std::span<const Vec2> corners, const Word* attributes,
                            const std::array<Plane, 4>& edges) {
    Word* words = attributes_.data() + count_ * stride_;
    std::copy_n(std::bit_cast<std::array<Word, 12>>(edges).begin(), 3 * layout_->edges,
                std::copy_n(attributes, layout_->words, words));

    for (int plane = 0; plane < layout_->planes; ++plane, words += 3) {
        const Plane converted = space_.plane({words[0], words[1], words[2]}, layout_->steps);
        std::ranges::copy(std::array{converted.base, converted.dx, converted.dy}, words);
    }

    const double scale = space_.sampling.pitch == 1 ? 16 : 8;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        positions_[2 * (count_ + i)] = word(corners[i].x * scale);
        positions_[2 * (count_ + i) + 1] = word(corners[i].y * scale);
    }
    for (std::size_t last = count_ + 2; last < count_ + corners.size(); ++last) {
        for (const std::size_t index : {count_, last - 1, last}) {
            indices_[index_count_++] = static_cast<std::uint16_t>(index);
        }
    }
    count_ += std::max(corners.size(), static_cast<std::size_t>(layout_->edges));
}

} // namespace seedreel::gl
