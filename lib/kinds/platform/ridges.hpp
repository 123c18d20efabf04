#pragma once

#include "draw/geometry/geometry.hpp"
#include "kinds/platform/parts.hpp"

#include <functional>

namespace seedreel::platform {

/// Draws ridges front to back and hands them over back to front, so that each is filled only down to
/// where nearer things hide it. All lengths are the frame's pixels.
class Ridges {
public:
    explicit Ridges(Size size);

    /// Notes that something opaque will hide all below `top`, between `left` and `right`.
    void hide(double left, double right, double top);
    /// Adds a ridge behind the earlier ones. `height` gives its y at any x.
    void add(const std::function<double(double)>& height, const Paint& paint);
    /// Adds what stands on the last ridge, behind it.
    void add(Shapes shapes);

    void finish(Shapes& shapes) const;

private:
    Size size_;
    /// Of the last ridge.
    int id_ = first_ridge_id - 1;
    /// The width of one parabola.
    int column_;
    /// For each strip of the frame, the y below which nothing further back shows.
    std::vector<int> floors_;
    Shapes front_to_back_;
};

} // namespace seedreel::platform
