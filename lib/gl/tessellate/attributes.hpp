#pragma once

// Real numbers to the words that shaders take.

#include "base/math.hpp"
#include "gl/tessellate/shader.hpp"
#include "image/color.hpp"

#include <bit>

namespace seedreel::gl {

using Word = std::int32_t;

/// Rounds, and keeps the low 32 bits.
inline Word word(double value) { return static_cast<Word>(floor_to_long(value + 0.5)); }

inline Word word(Color color) { return std::bit_cast<Word>(color); }

/// The nearest point of the sixteenth-pixel grid that corners are put on.
inline Vec2 snapped(Vec2 point) {
    return Vec2{static_cast<double>(floor_to_long(point.x * 16 + 0.5)),
                static_cast<double>(floor_to_long(point.y * 16 + 0.5))} *
           (1.0 / 16);
}

/// The plane that has `value` at `point`. It is most exact near there.
inline Plane plane(Vec2 point, double value, Vec2 gradient) {
    const int x = floor_to_int(point.x);
    const int y = floor_to_int(point.y);
    const Word dx = word(gradient.x);
    const Word dy = word(gradient.y);
    const Word anchored = word(value + dot(gradient, Vec2{x - point.x, y - point.y}));
    return {static_cast<Word>(anchored - std::int64_t{dx} * x - std::int64_t{dy} * y), dx, dy};
}

/// For flat shapes, which are sampled at pixel centres: `scale` times the distance from `point` along
/// `normal`.
inline Plane distance_plane(Vec2 point, Vec2 normal, double scale) {
    return plane(point - Vec2{0.5, 0.5}, 0, normal * scale);
}

} // namespace seedreel::gl
