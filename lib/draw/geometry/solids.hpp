#pragma once

#include "core/base/math.hpp"
#include "core/image/color.hpp"

#include <functional>
#include <optional>
#include <variant>
#include <vector>

namespace seedreel {

// Opaque shapes in world space, seen through a camera and sorted by the depth buffer.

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

// Solids as a kind describes them: by their true shapes, in the world's units. The draw list derives meshes
// from them, and the capsules that cast their shadows. Directions are unit vectors along the world's axes.

/// A cylinder with open ends.
struct Tube {
    Vec3 from;
    Vec3 along;
    double length = 0;
    double radius = 0;
    Color color;
};

/// A quarter of a torus, which starts at `from` heading `along`, and ends heading `turn`.
struct Bend {
    Vec3 from;
    Vec3 along;
    Vec3 turn;
    double bend_radius = 0;
    double radius = 0;
    Color color;
    /// How much of the quarter is there.
    double fraction = 1;
};

/// A thick disc with a rounded edge.
struct Collar {
    Vec3 centre;
    Vec3 along;
    double half_length = 0;
    double radius = 0;
    Color color;
};

/// All points within `radius` of a line.
struct Rod {
    Vec3 from;
    Vec3 to;
    double radius = 0;
};

/// A pipe's way through a cube of side 1: in at the middle of one face, and out at the middle of another.
struct Pipe {
    Vec3 centre;
    /// Its headings. One is zero where the pipe begins or ends at the centre.
    Vec3 in;
    Vec3 out;
    double radius = 0;
    /// Whether it goes straight to the centre and on from there, where otherwise it would turn in an elbow.
    bool is_cornered = false;
    /// It is there from the entry up to `fraction` of the way; a remnant, from there to the exit. Unless it
    /// is whole, it ends in a ball of `end_radius`.
    bool is_remnant = false;
    double fraction = 1;
    double end_radius = 0;

    /// Its centre line, `t` of the way through the cube.
    [[nodiscard]] Vec3 point_at(double t) const {
        if (is_cornered || in == out) {
            return centre + (t < 0.5 ? in : out) * (t - 0.5);
        }
        const Vec2 angle = direction(t / 4);
        return centre + (in * (angle.y - 1) + out * (1 - angle.x)) * 0.5;
    }
};

/// Many small solids, such as those of a valve. They are too fine to cast shadows, so a few rods do that.
struct Assembly {
    std::vector<std::variant<Tube, Bend, Collar, Ball>> solids;
    std::vector<Rod> outline;
};

/// What one body has in one place. An assembly is made only while it is needed, since a scene may have many.
struct Part {
    std::variant<Pipe, Ball, std::function<Assembly()>> solid;
    /// The body's id, from 1, and its colour. A pipe has that colour, and so does every part in a mirror.
    std::int64_t id = 0;
    Color color;
    /// A sphere that holds it.
    Vec3 centre;
    double reach = 0;
    /// As a resting part, it is gone when the progress reaches this.
    std::int64_t until = INT64_MAX;
    Material material = Material::plastic;
};

/// One of the world's axes at right angles to another.
inline Vec3 square_to(Vec3 axis) { return {std::abs(axis.z), std::abs(axis.x), std::abs(axis.y)}; }

} // namespace seedreel
