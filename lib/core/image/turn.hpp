#pragma once

#include "core/image/image.hpp"

namespace seedreel {

/// A rotation of the image plane about the point `pivot`. A rotation by zero leaves every coordinate exactly
/// as it is.
struct Turn {
    Vec2 pivot;
    /// The direction of the x axis after the rotation, which is the angle's cosine and sine.
    Vec2 axis{1, 0};

    [[nodiscard]] bool is_none() const { return axis == Vec2{1, 0}; }

    [[nodiscard]] Vec2 apply(Vec2 point) const {
        return is_none() ? point
                         : pivot + axis * (point.x - pivot.x) + perpendicular(axis) * (point.y - pivot.y);
    }
    [[nodiscard]] Vec2 undo(Vec2 point) const { return Turn{pivot, {axis.x, -axis.y}}.apply(point); }

    /// Returns the upright rectangle around a rectangle after this rotation.
    [[nodiscard]] Bounds bounds_of(Bounds upright, double margin = 0) const {
        const Vec2 size{std::abs(axis.x) * upright.size.x + std::abs(axis.y) * upright.size.y + 2 * margin,
                        std::abs(axis.y) * upright.size.x + std::abs(axis.x) * upright.size.y + 2 * margin};
        return {apply(upright.corner + upright.size * 0.5) - size * 0.5, size};
    }

    /// Returns the pixels of `clip` that a rectangle may touch after this rotation.
    [[nodiscard]] Rect pixels_of(Bounds upright, Rect clip) const {
        if (upright.size.x <= 0 || upright.size.y <= 0) {
            return {};
        }
        return (is_none() ? upright : bounds_of(upright, 1)).pixels_in(clip);
    }
};

/// A rectangle that may have rounded corners, and may be rotated. Lengths are in pixels.
class RoundedBox {
public:
    /// Makes a box from its unrotated bounds. The corner radius is limited to half of the shorter side.
    RoundedBox(Bounds upright, double radius, Turn turn)
        : upright_(upright), radius_(std::min({radius, upright.size.x / 2, upright.size.y / 2})),
          turn_(turn) {}

    [[nodiscard]] Bounds upright() const { return upright_; }
    [[nodiscard]] const Turn& turn() const { return turn_; }
    [[nodiscard]] Rect pixels_in(Rect clip) const { return turn_.pixels_of(upright_, clip); }

    /// Returns the box enlarged by `by` pixels on every side. Square corners stay square, as those of a
    /// border in CSS do.
    [[nodiscard]] RoundedBox grown(double by) const {
        return {upright_.grown(by), radius_ + std::min(by, 4 * radius_), turn_};
    }

    /// Returns the offset of a pixel's centre from the middle of the box, along the box's rotated axes.
    [[nodiscard]] Vec2 from_middle(int x, int y) const {
        return turn_.undo({x + 0.5, y + 0.5}) - upright_.corner - upright_.size * 0.5;
    }

    /// Returns the fraction of a pixel that the box covers, from 0 to 1.
    [[nodiscard]] double coverage(int x, int y) const {
        const Vec2 centre = turn_.undo({x + 0.5, y + 0.5});
        const double square = upright_.coverage(centre.x - 0.5, centre.y - 0.5);
        const Vec2 half = upright_.size * 0.5;
        const Vec2 offset = centre - upright_.corner - half;
        const Vec2 into_corner{std::abs(offset.x) - half.x + radius_, std::abs(offset.y) - half.y + radius_};
        return into_corner.x > 0 && into_corner.y > 0
                   ? std::min(square, saturate(radius_ + 0.5 - length(into_corner)))
                   : square;
    }

private:
    Bounds upright_;
    double radius_;
    Turn turn_;
};

} // namespace seedreel
