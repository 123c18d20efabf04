#include "gl/batch.hpp"

#include <bit>

namespace seedreel::gl {
namespace {

/// Few enough to stay in the processor's cache between being written and being drawn.
constexpr std::size_t most_vertices = 4096;

/// An octagon that is clipped on four sides.
constexpr std::size_t most_corners = 12;
using Corners = std::array<Vec2, most_corners>;

/// How far a texel's samples lie from its centre along `normal`, with room for the rounding of corners.
double support(Vec2 normal, const Sampling& sampling) {
    const Vec2 spoke{sampling.first[0] - 8.0 * sampling.pitch, sampling.first[1] - 8.0 * sampling.pitch};
    return std::max(std::abs(dot(spoke, normal)), std::abs(cross(spoke, normal))) +
           (std::abs(normal.x) + std::abs(normal.y)) / 8;
}

/// A rectangle around the polygon and along its longest side, which holds the centre of every texel that
/// has a sample in the polygon.
std::array<Vec2, 4> enclosed(std::span<const Vec2> corners, const Sampling& sampling) {
    Vec2 along;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 side = corners[(i + 1) % corners.size()] - corners[i];
        along = dot(side, side) > dot(along, along) ? side : along;
    }
    along = normalized(along);
    const auto extent = [&](Vec2 axis) {
        const auto [low, high] = std::ranges::minmax(corners, {}, [axis](Vec2 at) { return dot(at, axis); });
        return std::array{axis * (dot(low, axis) - support(axis, sampling)),
                          axis * (dot(high, axis) + support(axis, sampling))};
    };
    const auto x = extent(along);
    const auto y = extent(perpendicular(along));
    return {x[0] + y[0], x[1] + y[0], x[1] + y[1], x[0] + y[1]};
}

/// Moves each side out until the polygon holds the centre of every texel that has a sample in it.
/// Returns false if a corner is so sharp that it would move far.
bool widen(std::span<const Vec2> corners, const Sampling& sampling, std::span<Vec2> wider) {
    // Up to these moves, a needle costs less than a rectangle would, and stays in the viewport.
    constexpr double short_move = 8 * 16;
    constexpr double long_move = 1024 * 16;
    Vec2 before = corners.front() - corners.back();
    double push_before = support(perpendicular(before), sampling);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 after = corners[i + 1 == corners.size() ? 0 : i + 1] - corners[i];
        const double push_after = support(perpendicular(after), sampling);
        const Vec2 move = (before * push_after - after * push_before) * (1 / cross(before, after));
        if (dot(move, move) > std::clamp(dot(after, after), short_move * short_move, long_move * long_move)) {
            return false;
        }
        wider[i] = corners[i] + move;
        before = after;
        push_before = push_after;
    }
    return true;
}

/// llvmpipe shades four texels by two at a time, and does so twice where two triangles meet.
double seam_cost(Vec2 from, Vec2 to) { return std::abs(to.x - from.x) + 2 * std::abs(to.y - from.y); }

Vec2 corner_of(Rect tile) { return {static_cast<double>(tile.left), static_cast<double>(tile.top)}; }

double turn_at(Vec2 a, Vec2 b, Vec2 c) { return cross(b - a, c - b); }

} // namespace

std::size_t Batch::stride(const Shader::Layout& layout) {
    return static_cast<std::size_t>((4 * (layout.groups + edge_groups) + layout.edges - 1) / layout.edges);
}

void Batch::start(const Shader::Layout& layout, const Sampling& sampling, Rect tile) {
    layout_ = layout;
    sampling_ = sampling;
    tile_ = tile;
    words_ = 4 * static_cast<std::size_t>(layout.groups + edge_groups);
    stride_ = stride(layout);
    // The polygon that fills it may come as a rectangle for each corner.
    constexpr std::size_t room = most_vertices + 4 * most_corners;
    positions_.resize(2 * room);
    attributes_.resize(room * stride_ + words_);
    indices_.resize(3 * room);
}

void Batch::clear() { count_ = index_count_ = 0; }

bool Batch::is_full() const { return count_ > most_vertices; }

void Batch::add_exact(std::span<const Vec2> corners, const Word* attributes) {
    Corners at;
    std::ranges::transform(corners, at.begin(),
                           [this](Vec2 corner) { return (snapped(corner) - corner_of(tile_)) * 16; });
    for (std::size_t i = 2; i < corners.size(); ++i) {
        std::array piece{at[0], at[i - 1], at[i], Vec2{}};
        std::size_t count = 3;
        const double turn = turn_at(piece[0], piece[1], piece[2]);
        // Two triangles of the fan go as one where they make a convex whole.
        if (layout_.edges == 4 && i + 1 < corners.size() &&
            turn * turn_at(piece[1], piece[2], at[i + 1]) > 0 &&
            turn * turn_at(piece[2], at[i + 1], piece[0]) > 0 &&
            turn * turn_at(at[i + 1], piece[0], piece[1]) > 0) {
            piece[count++] = at[++i];
        }
        if (turn < 0) {
            std::swap(piece[0], piece[2]);
        }
        if (turn != 0) {
            add_convex(std::span(piece).first(count), attributes);
        }
    }
}

void Batch::add_loose(std::span<const Vec2> corners, const Word* attributes) {
    Corners at;
    std::ranges::transform(corners, at.begin(),
                           [this](Vec2 corner) { return (corner - corner_of(tile_)) * 16; });
    add_fan(std::span(at).first(corners.size()), attributes, {});
}

/// Three or four corners on whole sixteenths, turning from x towards y.
void Batch::add_convex(std::span<const Vec2> corners, const Word* attributes) {
    const int step_bits = std::countr_zero(static_cast<unsigned>(sampling_.step));
    const Vec2 first{static_cast<double>(sampling_.first[0]), static_cast<double>(sampling_.first[1])};
    std::array<Plane, 4> edges{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 inward = perpendicular(corners[i + 1 == corners.size() ? 0 : i + 1] - corners[i]);
        // A sample right on an edge belongs to the polygon on its right, or below it.
        const bool owns_edge = (inward.x != 0 ? inward.x : inward.y) > 0;
        const auto inside = static_cast<std::int64_t>(dot(inward, first - corners[i])) - (owns_edge ? 0 : 1);
        edges[i] = {static_cast<Word>(inside >> step_bits), static_cast<Word>(inward.x),
                    static_cast<Word>(inward.y)};
    }

    std::array<Vec2, 4> wider;
    const bool is_widened = widen(corners, sampling_, wider);
    if (is_widened && corners.size() == 3) {
        add_fan(std::span(wider).first(3), attributes, edges);
        return;
    }
    if (!is_widened) {
        wider = enclosed(corners, sampling_);
    }
    if (seam_cost(wider[1], wider[3]) < seam_cost(wider[0], wider[2])) {
        wider = {wider[1], wider[2], wider[3], wider[0]};
    }
    add_fan(wider, attributes, edges);
}

void Batch::add_fan(std::span<const Vec2> corners, const Word* attributes,
                    const std::array<Plane, 4>& edges) {
    Word* words = attributes_.data() + count_ * stride_;
    const auto [a, b, c, d] = edges;
    std::ranges::copy(
        std::array{a.base, a.dx, a.dy, d.base, b.base, b.dx, b.dy, d.dx, c.base, c.dx, c.dy, d.dy},
        std::copy_n(attributes, 4 * layout_.groups, words));
    // The planes become planes over the lattice, from the canvas's first sample.
    const std::int64_t x = (16 * tile_.left + sampling_.first[0]) * layout_.steps / 16;
    const std::int64_t y = (16 * tile_.top + sampling_.first[1]) * layout_.steps / 16;
    const std::int64_t step = sampling_.step * layout_.steps / 16;
    for (int group = 0; group < layout_.planes; ++group, words += 4, attributes += 4) {
        words[0] = static_cast<Word>(attributes[0] + attributes[1] * x + attributes[2] * y);
        words[1] = static_cast<Word>(attributes[1] * step);
        words[2] = static_cast<Word>(attributes[2] * step);
    }

    const double scale = sampling_.pitch == 1 ? 16 : 8;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        positions_[2 * (count_ + i)] = word(corners[i].x * scale);
        positions_[2 * (count_ + i) + 1] = word(corners[i].y * scale);
    }
    for (std::size_t last = count_ + 2; last < count_ + corners.size(); ++last) {
        for (const std::size_t index : {count_, last - 1, last}) {
            indices_[index_count_++] = static_cast<std::uint16_t>(index);
        }
    }
    count_ += std::max(corners.size(), static_cast<std::size_t>(layout_.edges));
}

} // namespace seedreel::gl
