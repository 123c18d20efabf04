#pragma once

// With `flow`, a worm follows a route through a current that all worms share, and its body lies along the
// route behind its head.

#include "core/base/math.hpp"
#include "core/base/random.hpp"

#include <array>
#include <deque>
#include <functional>

namespace seedreel::worms {

/// Returns the shortest vector that differs from `offset` by whole periods.
inline Vec2 shortest_offset(Vec2 offset, Vec2 period) {
    return {wrap(offset.x + period.x / 2, period.x) - period.x / 2,
            wrap(offset.y + period.y / 2, period.y) - period.y / 2};
}

/// A steady current that repeats with the view. It is curl noise, which has no sources or sinks, so the worms
/// in it stay evenly spread.
class Current {
public:
    /// `view` is the view's width and height, and `eddy` is about the width of an eddy.
    Current(Random random, Vec2 view, double eddy);

    [[nodiscard]] Vec2 direction_at(Vec2 point) const;

private:
    struct Wave {
        /// The wave's cycles in a unit of length, along each axis.
        Vec2 frequency;
        double phase = 0;
        Vec2 velocity;
    };

    std::array<Wave, 6> waves_;
};

/// The curve that one worm's head follows. It is worked out in small steps, as far as it is needed.
class Route {
public:
    /// The function that gives the wanted direction at a point, when the route has come a distance.
    using Steering = std::function<Vec2(Vec2 point, double distance)>;

    /// A route is worked out in steps of its tightest radius divided by this.
    static constexpr double steps_in_a_radius = 5;

    Route(Vec2 start, double tightest_radius, Steering steering);

    /// Makes the route a circuit in a world that repeats with `view`. Returns the circuit's length, which is
    /// as near to `wanted` as a smooth return allows. It is at most `longest`.
    double close(double wanted, double longest, Vec2 view);
    /// Returns the point at a distance from the start. The distance must not be below 0, unless the route is
    /// a circuit.
    Vec2 at(double distance);
    /// Frees the memory of the part before a distance. That part is worked out again if it is needed.
    void forget_before(double distance);

private:
    void restart();
    Vec2 on_open_route(double distance);

    Vec2 start_;
    double step_;
    Steering steering_;
    /// The points that have been worked out, and how many before them have been forgotten.
    std::deque<Vec2> points_;
    std::int64_t forgotten_ = 0;
    Vec2 heading_;
    /// A circuit's length, which is 0 for an open route.
    double circuit_ = 0;
    /// By how much the open route misses the circuit's start when it has come the circuit's length.
    Vec2 gap_;
    /// The whole views by which one lap of the circuit moves the worm.
    Vec2 lap_;
};

} // namespace seedreel::worms
