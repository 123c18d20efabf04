#pragma once

#include "draw/geometry/geometry.hpp"
#include "kinds/platform/parts.hpp"

#include <functional>

namespace seedreel::platform {

/// Collects ridges from front to back, so that each is filled only down to where nearer things hide it. It
/// then returns their shapes from back to front. All lengths are in the frame's pixels.
class Ridges {
public:
    explicit Ridges(Size size);

    /// Notes that something opaque will hide all below `top`, between `left` and `right`.
    void hide(double left, double right, double top);
    /// Adds a ridge behind the earlier ones. `height` gives its y at any x.
    void add(const std::function<double(double)>& height, const Paint& paint);
    /// Adds shapes, such as trees, that stand on the ridge that was added last. They are drawn behind that
    /// ridge.
    void add(Shapes shapes);

    void finish(Shapes& shapes) const;

private:
    Size size_;
    /// The object id of the ridge that was added last.
    int id_ = first_ridge_id - 1;
    /// The width in pixels of each parabolic piece of a ridge's outline.
    int column_;
    /// For each strip of the frame, the y below which nothing further back shows.
    std::vector<int> floors_;
    Shapes front_to_back_;
};

} // namespace seedreel::platform
