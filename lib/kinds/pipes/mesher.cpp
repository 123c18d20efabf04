#include "kinds/pipes/mesher.hpp"

#include <numbers>

namespace seedreel::pipes {
namespace {

/// Always right-handed about `axis`, so that rings on one axis have the same corners whatever `u` is.
Ring ring(Vec3 centre, Vec3 axis, Vec3 u, double radius, Vec2 normal = {1, 0}) {
    return {centre, u, cross(axis, u), radius, normal};
}

} // namespace

int Mesher::pieces_in_quarter(double radius, double pixels) {
    constexpr double most_error_in_pixels = 0.25;
    return std::clamp(
        ceil_to_int(std::numbers::pi / 2 * std::sqrt(radius * pixels / (8 * most_error_in_pixels))), 3,
        Band::most_sides / 4);
}

/// A Ball is drawn as one flat polygon, which ignores the perspective within it.
bool Mesher::is_true_when_flat(Vec3 centre, double radius) const {
    const double depth = close_->depth_of(centre);
    if (depth < close_->near + 2 * radius) {
        return false;
    }
    constexpr double most_error_in_pixels = 0.4;
    const double size = radius / depth;
    const double off_axis = length(centre - close_->eye - close_->forward * depth) / depth;
    return close_->focal_length * size * size * (off_axis + size / 2) < most_error_in_pixels;
}

void Mesher::ball(Vec3 centre, double radius) const {
    if (close_ == nullptr || is_true_when_flat(centre, radius)) {
        shapes_.emplace_back(Ball{centre, radius, color_});
        return;
    }
    constexpr Vec3 pole{0, 1, 0};
    const int pieces = pieces_in_quarter(radius);
    const auto latitude = [&](int index) {
        const Vec2 normal = direction(index / (4.0 * pieces));
        return ring(centre + pole * (radius * normal.y), pole, square_to(pole), radius * normal.x, normal);
    };
    for (int index = -pieces; index < pieces; ++index) {
        shapes_.emplace_back(Band{latitude(index), latitude(index + 1), 4 * pieces, color_});
    }
}

void Mesher::tube(Vec3 from, Vec3 along, double length, double radius) const {
    if (length <= 0) {
        return;
    }
    // Normals vary evenly across the screen, which is true only where the view turns little along a band.
    constexpr double widest_angle = 0.25;
    const double nearest =
        close_ != nullptr ? std::max(seedreel::length(from - close_->eye) - length, 0.5) : 0;
    const int parts = close_ != nullptr ? ceil_to_int(length / (widest_angle * nearest)) : 1;
    const Vec3 u = square_to(along);
    for (int part = 0; part < parts; ++part) {
        shapes_.emplace_back(Band{ring(from + along * (length * part / parts), along, u, radius),
                                  ring(from + along * (length * (part + 1) / parts), along, u, radius),
                                  4 * pieces_in_quarter(radius), color_});
    }
}

Vec3 Mesher::bend(Vec3 from, Vec3 along, Vec3 turn, double bend_radius, double radius, double t) const {
    const auto ring_at = [&](double part) {
        const Vec2 angle = direction(part / 4);
        return ring(from + (along * angle.y + turn * (1 - angle.x)) * bend_radius,
                    along * angle.x + turn * angle.y, cross(along, turn), radius);
    };
    const int pieces = pieces_in_quarter(bend_radius + radius);
    Ring previous = ring_at(0);
    for (int piece = 0; piece < pieces * t; ++piece) {
        const Ring next = ring_at(std::min((piece + 1.0) / pieces, t));
        shapes_.emplace_back(Band{previous, next, 4 * pieces_in_quarter(radius), color_});
        previous = next;
    }
    return previous.centre;
}

void Mesher::collar(Vec3 centre, Vec3 along, double half_length, double radius) const {
    const double bevel = std::min(half_length * 0.8, radius * 0.14);
    const Vec3 u = square_to(along);
    const auto edge = [&](double side, double eighths) {
        const Vec2 normal = direction(side * eighths / 8);
        return ring(centre + along * (side * (half_length - bevel) + bevel * normal.y), along, u,
                    radius - bevel + bevel * normal.x, normal);
    };
    const auto hub = [&](double side) {
        return ring(centre + along * (side * half_length), along, u, 0, {0, side});
    };
    const std::array rings{hub(-1),    edge(-1, 2), edge(-1, 1), edge(-1, 0),
                           edge(1, 0), edge(1, 1),  edge(1, 2),  hub(1)};
    for (std::size_t i = 1; i < rings.size(); ++i) {
        shapes_.emplace_back(Band{rings[i - 1], rings[i], 4 * pieces_in_quarter(radius), color_});
    }
}

} // namespace seedreel::pipes
