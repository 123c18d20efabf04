#pragma once

// Opaque shapes in world space, seen through a camera and sorted by the depth buffer.

#include "core/base/math.hpp"
#include "core/image/color.hpp"

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace seedreel {

/// The finish of a solid's surface. Metal tints its reflections, and plastic does not. Clay and glow need a
/// Studio.
enum class Material : std::uint8_t { plastic, metal, clay, glow };
inline constexpr std::array<std::string_view, 4> material_names{"plastic", "metal", "clay", "glow"};

/// Returns `color` with a material encoded in bit 1 of its red and blue channels, which is the lowest bit
/// that a stored sample keeps. Scenes with mixed materials need this because a sample has no spare bits.
inline Color marked_with(Material material, Color color) {
    const auto with_bit = [material](std::uint8_t level, unsigned bit) {
        return static_cast<std::uint8_t>((level & 0xfcU) | (static_cast<unsigned>(material) >> bit & 1U)
                                                               << 1U);
    };
    return {with_bit(color.r, 0), color.g, with_bit(color.b, 1), color.a};
}

/// The material and fog of a scene's solids.
struct Shading {
    /// The material of all solids. It is empty if each Part chooses its material, which needs a Studio.
    std::optional<Material> material = Material::plastic;
    /// How far the solids at the far end of the fog have faded into the background, 0 to 1.
    double fog = 0;
    /// The depths at which the fog's range begins and ends. If this is empty, they are the camera's `near`
    /// and `far`.
    std::optional<std::pair<double, double>> fog_range = std::nullopt;
};

/// A circle on a surface of revolution. Its axis is cross(u, v).
struct Ring {
    Vec3 centre;
    /// Unit vectors at right angles in the circle's plane.
    Vec3 u;
    Vec3 v;
    double radius = 0;
    /// The surface's normal at the ring: x is its radial component, and y is its component along the axis.
    Vec2 normal{1, 0};
};

/// The surface between two rings. Bands that share a ring and a number of sides meet without a crack.
struct Band {
    static constexpr int most_sides = 128;

    Ring from;
    Ring to;
    /// The number of flat faces around the band. It must be a multiple of 4, so that a ring's corners stay in
    /// place when its `u` and `v` turn by 90 degrees.
    int sides = 0;
    Color color;
};

struct Ball {
    Vec3 centre;
    double radius = 0;
    Color color;
};

// The types below are solids as a kind describes them: by their exact shapes, in the world's units. The draw
// list derives meshes from them, and also the capsules that cast their shadows. Directions are unit vectors
// along the world's axes.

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
    /// The fraction of the quarter turn that is drawn, from 0 to 1, starting at `from`.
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

/// A smooth tube through a series of rings, which may have any directions and radii.
struct Sweep {
    std::vector<Ring> rings;
    /// The greatest radius of the body that the tube is part of. Tubes that meet must give the same.
    double radius = 0;
    Color color;
};

/// A capsule: all points within `radius` of the line segment between `from` and `to`.
struct Rod {
    Vec3 from;
    Vec3 to;
    double radius = 0;
};

/// The part of a pipe within one grid cell, which is a cube of side 1. It enters at the middle of one face,
/// and leaves at the middle of another.
struct Pipe {
    Vec3 centre;
    /// The directions in which the pipe enters and leaves the cell. `in` is zero if the pipe begins at the
    /// centre, and `out` is zero if it ends there.
    Vec3 in;
    Vec3 out;
    double radius = 0;
    /// Whether the pipe runs straight to the cell's centre and makes a sharp corner there. Otherwise it turns
    /// in a round elbow.
    bool is_cornered = false;
    /// Whether the pipe is drawn from `fraction` of the way through the cell to the exit. Otherwise it is
    /// drawn from the entry up to `fraction`. A pipe that is not whole ends in a ball of `end_radius`.
    bool is_remnant = false;
    double fraction = 1;
    double end_radius = 0;
    /// Whether the pipe ends in discs, and not in balls.
    bool has_flat_ends = false;

    /// Returns the point of the pipe's centre line at `t`, which runs from 0 at the entry to 1 at the exit.
    [[nodiscard]] Vec3 point_at(double t) const {
        if (is_cornered || in == out) {
            return centre + (t < 0.5 ? in : out) * (t - 0.5);
        }
        const Vec2 angle = direction(t / 4);
        return centre + (in * (angle.y - 1) + out * (1 - angle.x)) * 0.5;
    }
};

/// A group of many small solids, such as those of a valve, or a stretch of a worm. They are too fine to cast
/// shadows, so the few rods of `outline` do that for them.
struct Assembly {
    std::vector<std::variant<Tube, Bend, Collar, Ball, Sweep>> solids;
    std::vector<Rod> outline;
};

/// One local piece of a body, such as a pipe's stretch through one cell, a ball or a valve. An Assembly is
/// given as a function and made only while it is needed, because a scene may have many.
struct Part {
    std::variant<Pipe, Ball, std::function<Assembly()>> solid;
    /// The id of the body that the part belongs to, counted from 1.
    std::int64_t id = 0;
    /// The body's colour. A Pipe is drawn in it, and every part has it in reflections.
    Color color;
    /// The centre and radius of the part's bounding sphere.
    Vec3 centre;
    double reach = 0;
    /// If the part is static, it is removed when StaticObjects::progress reaches this value.
    std::int64_t until = INT64_MAX;
    Material material = Material::plastic;
};

/// Given a direction along one of the world's axes, returns a positive world axis at right angles to it.
inline Vec3 square_to(Vec3 axis) { return {std::abs(axis.z), std::abs(axis.x), std::abs(axis.y)}; }

} // namespace seedreel
