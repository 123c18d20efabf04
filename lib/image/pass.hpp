#pragma once

// What a frame holds in place of colours. Each pass fits the four bytes of a pixel, so it takes the same
// path.

#include "base/math.hpp"
#include "image/color.hpp"

#include <array>
#include <bit>
#include <string_view>

namespace seedreel {

enum class Pass : std::uint8_t { color, id, depth, normal };

inline constexpr std::array<std::string_view, 4> pass_names{"color", "id", "depth", "normal"};

/// Ids count from 1, and begin again after 65,535. A clear pixel has none.
inline Color pack_id(std::int64_t id) {
    const std::int64_t own = (id - 1) % 65535 + 1;
    return {static_cast<std::uint8_t>(own), static_cast<std::uint8_t>(own >> 8), 0, 255};
}

inline std::uint16_t unpack_id(Color pixel) { return static_cast<std::uint16_t>(pixel.r | pixel.g << 8); }

inline Color pack_depth(float distance) { return std::bit_cast<Color>(distance); }

inline float unpack_depth(Color pixel) { return std::bit_cast<float>(pixel); }

/// The lower half of an octahedron is folded over its upper half, which flattens it into a square.
inline Vec2 folded(Vec2 point) {
    return {std::copysign(1 - std::abs(point.y), point.x), std::copysign(1 - std::abs(point.x), point.y)};
}

/// A unit vector as a point of that square, in two times 16 bits. It is never all zeros, which stands for
/// none.
inline Color pack_normal(Vec3 normal) {
    const Vec2 flat =
        Vec2{normal.x, normal.y} * (1 / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z)));
    const Vec2 point = normal.z < 0 ? folded(flat) : flat;
    const auto bits = [](double part) {
        return static_cast<std::uint16_t>(round_to_int(part * 32767) + 32768);
    };
    return std::bit_cast<Color>(std::array{bits(point.x), bits(point.y)});
}

inline Vec3 unpack_normal(Color pixel) {
    const auto bits = std::bit_cast<std::array<std::uint16_t, 2>>(pixel);
    const Vec2 point{(bits[0] - 32768) / 32767.0, (bits[1] - 32768) / 32767.0};
    const double z = 1 - std::abs(point.x) - std::abs(point.y);
    const Vec2 flat = z < 0 ? folded(point) : point;
    return pixel == transparent ? Vec3{} : normalized(Vec3{flat.x, flat.y, z});
}

} // namespace seedreel
