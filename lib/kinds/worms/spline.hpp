#pragma once

#include "core/base/math.hpp"

namespace seedreel::worms {

/// Evaluates the quadratic B-spline of two or more points. `at` runs from 0 at the first point to the index
/// of the last. The curve touches each segment at its middle, and reaches both ends.
template <class Points> auto spline_at(const Points& points, double at) {
    const auto point = [&points](std::int64_t index) { return points[static_cast<std::size_t>(index)]; };
    const auto last = static_cast<std::int64_t>(points.size()) - 1;
    const std::int64_t nearest = floor_to_long(at + 0.5);
    if (nearest <= 0 || nearest >= last) {
        const std::int64_t first = nearest <= 0 ? 0 : last - 1;
        return mix(point(first), point(first + 1), at - static_cast<double>(first));
    }
    const double t = at - static_cast<double>(nearest) + 0.5;
    return mix(mix(point(nearest - 1), point(nearest), 0.5 + t / 2),
               mix(point(nearest), point(nearest + 1), t / 2), t);
}

} // namespace seedreel::worms
