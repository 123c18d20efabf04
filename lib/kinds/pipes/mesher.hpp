#pragma once

#include "draw/draw_list.hpp"

namespace seedreel::pipes {

/// Adds solids in one colour, cut finely enough to look round at the size that they are seen.
/// Directions are unit vectors along the world's axes.
class Mesher {
public:
    /// `pixels` is the most that one unit of length can cover. `close` is the camera, if the solids may be so
    /// near it that perspective bends them.
    Mesher(Shapes& shapes, double pixels, Color color, const Camera* close = nullptr)
        : shapes_(shapes), pixels_(pixels), color_(color), close_(close) {}

    [[nodiscard]] Mesher in(Color color) const { return {shapes_, pixels_, color, close_}; }

    void ball(Vec3 centre, double radius) const;
    void tube(Vec3 from, Vec3 along, double length, double radius) const;
    /// A quarter torus that starts at `from` heading `along`, and would end heading `turn`.
    /// Only the fraction `t` of it is added. Returns where that ends.
    Vec3 bend(Vec3 from, Vec3 along, Vec3 turn, double bend_radius, double radius, double t = 1) const;
    /// A thick disc with a rounded edge.
    void collar(Vec3 centre, Vec3 along, double half_length, double radius) const;

    /// How many straight pieces a quarter circle needs, to be within a quarter of a pixel.
    static int pieces_in_quarter(double radius, double pixels);

private:
    [[nodiscard]] int pieces_in_quarter(double radius) const { return pieces_in_quarter(radius, pixels_); }
    [[nodiscard]] bool is_true_when_flat(Vec3 centre, double radius) const;

    Shapes& shapes_;
    double pixels_;
    Color color_;
    const Camera* close_;
};

/// One of the world's axes at right angles to another.
inline Vec3 square_to(Vec3 axis) { return {std::abs(axis.z), std::abs(axis.x), std::abs(axis.y)}; }

} // namespace seedreel::pipes
