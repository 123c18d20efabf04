#pragma once

#include "draw/geometry/geometry.hpp"
#include "kinds/platform/parts.hpp"

#include <functional>

namespace seedreel::platform {

/// The sun's light on the crest of a ridge. Lengths are in the frame's pixels.
struct RimLight {
    Vec2 sun;
    /// The light's colour, with its strength as alpha.
    Color color;
    /// How far the light reaches down from a crest that faces the sun.
    double depth = 0;
    /// The distance from the sun at which that depth is halved.
    double range = 1;
};

/// Collects ridges from front to back, so that each is filled only down to where nearer things hide it. It
/// then returns their shapes from back to front. All lengths are in the frame's pixels.
class Ridges {
public:
    /// With `fills_hidden_parts`, every ridge is filled down to the frame's bottom, so that it can be drawn
    /// by itself.
    explicit Ridges(Size size, bool fills_hidden_parts = false);

    /// Notes that something opaque will hide all below `top`, between `left` and `right`.
    void hide(double left, double right, double top);
    /// Adds a ridge behind the earlier ones. `height` gives its y at any x.
    void add(const std::function<double(double)>& height, const Paint& paint,
             const std::optional<RimLight>& light);
    /// Adds shapes, such as trees, that stand on the ridge that was added last. They are drawn behind that
    /// ridge.
    void add(Shapes shapes);

    void finish(Shapes& shapes) const;

private:
    /// Adds a silhouette behind the earlier ones. `heights` has its y at the edges and the middles of the
    /// columns.
    void add_silhouette(std::span<const double> heights, const Paint& paint);

    Size size_;
    bool fills_hidden_parts_;
    /// The object id of the ridge that was added last.
    int id_ = first_ridge_id - 1;
    /// The width in pixels of each parabolic piece of a ridge's outline.
    int column_;
    /// For each strip of the frame, the y below which nothing further back shows.
    std::vector<int> floors_;
    Shapes front_to_back_;
};

} // namespace seedreel::platform
