#pragma once

#include "kinds/pipes/options.hpp"

namespace seedreel::pipes {

/// The circuit that a flying camera follows: an ellipse around the grid's upright axis, which rises and falls
/// twice in a lap.
class FlightPath {
public:
    /// A smaller grid has no room for pipes around the corridor.
    static constexpr int least_side = 7;

    FlightPath(Cell grid, std::int64_t seed);

    [[nodiscard]] Vec3 at(double laps) const;
    /// Of one lap, in cells.
    [[nodiscard]] double length() const { return length_; }

private:
    Vec3 middle_;
    /// The ellipse's half axes, and between them the height of the rise.
    Vec3 reach_;
    /// In laps, and 1 or -1 for the sense of the circuit.
    double start_;
    double rise_phase_;
    double sense_;
    double length_ = 0;
};

} // namespace seedreel::pipes
