#pragma once

#include "base/math.hpp"
#include "params/keys.hpp"

namespace seedreel {

/// How a value arrives at a keyframe: a cubic Bézier curve from (0, 0) to (1, 1), as in CSS, or a step at the
/// end. x is the time and y the value, each as a fraction of the way from the keyframe before.
class Ease {
public:
    /// A name, or four numbers.
    Field field();

    /// y at an x from 0 to 1.
    [[nodiscard]] double at(double x) const;
    /// The area under the curve from 0 to x.
    [[nodiscard]] double integral(double x) const;
    /// The least and the greatest y. They lie outside 0 to 1 if the curve overshoots.
    [[nodiscard]] std::pair<double, double> extremes() const;

private:
    void read(const Value& value);
    /// The curve's parameter where it reaches x.
    [[nodiscard]] double parameter_at(double x) const;

    /// Empty for four numbers.
    std::string name_ = "linear";
    /// The two inner control points.
    Vec2 first_{0, 0};
    Vec2 second_{1, 1};
};

} // namespace seedreel
