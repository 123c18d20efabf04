#pragma once

// Solids as a kind describes them: by their true shapes, in the world's units. The draw list derives meshes
// from them, and the capsules that cast their shadows. Directions are unit vectors along the world's axes.

#include "draw/solid_shapes.hpp"

#include <functional>
#include <variant>
#include <vector>

namespace seedreel {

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
