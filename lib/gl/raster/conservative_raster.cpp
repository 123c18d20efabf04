#include "gl/raster/conservative_raster.hpp"

namespace seedreel::gl {
namespace {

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

/// llvmpipe shades four texels by two at a time, and does so twice where two triangles meet.
double seam_cost(Vec2 from, Vec2 to) { return std::abs(to.x - from.x) + 2 * std::abs(to.y - from.y); }

} // namespace

std::span<const Vec2> conservative_outline(std::span<const Vec2> corners, const Sampling& sampling,
                                           std::array<Vec2, 4>& room) {
    if (!widen(corners, sampling, room)) {
        room = enclosed(corners, sampling);
    } else if (corners.size() == 3) {
        return std::span(room).first(3);
    }
    if (seam_cost(room[1], room[3]) < seam_cost(room[0], room[2])) {
        room = {room[1], room[2], room[3], room[0]};
    }
    return room;
}

} // namespace seedreel::gl
