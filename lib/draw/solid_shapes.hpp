#pragma once

// Opaque shapes in world space, seen through a camera and sorted by the depth buffer.

#include "base/math.hpp"
#include "image/color.hpp"

#include <optional>

namespace seedreel {

/// Metal tints its reflections; plastic does not. The last two need a Studio.
enum class Material : std::uint8_t { plastic, metal, clay, glow };

/// A sample has no bits to spare. So where materials differ, the lowest bits that it keeps of red and blue
/// hold one.
inline Color marked_with(Material material, Color color) {
    const auto with_bit = [material](std::uint8_t level, unsigned bit) {
        return static_cast<std::uint8_t>((level & 0xfcU) | (static_cast<unsigned>(material) >> bit & 1U)
                                                               << 1U);
    };
    return {with_bit(color.r, 0), color.g, with_bit(color.b, 1), color.a};
}

/// How solids are coloured.
struct Shading {
    /// Nothing where each part has its own, which needs a Studio.
    std::optional<Material> material = Material::plastic;
    /// How far the solids at the far end of the fog have faded into the background, 0 to 1.
    double fog = 0;
    /// The depths between which the fog gathers. Without them, they are the camera's `near` and `far`.
    std::optional<std::pair<double, double>> fog_range = std::nullopt;
};

/// A circle on a surface of revolution. Its axis is cross(u, v).
struct Ring {
    Vec3 centre;
    /// Unit vectors at right angles in the circle's plane.
    Vec3 u;
    Vec3 v;
    double radius = 0;
    /// The surface's normal: its part away from the centre, and its part along the axis.
    Vec2 normal{1, 0};
};

/// The surface between two rings. Bands that share a ring and a number of sides meet without a crack.
struct Band {
    static constexpr int most_sides = 128;

    Ring from;
    Ring to;
    /// A multiple of 4, so that a ring's corners stay in place when u and v turn by a quarter.
    int sides = 0;
    Color color;
};

struct Ball {
    Vec3 centre;
    double radius = 0;
    Color color;
};

} // namespace seedreel
