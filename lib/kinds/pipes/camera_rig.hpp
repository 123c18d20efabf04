#pragma once

#include "draw/geometry/camera.hpp"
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

/// A camera, with what else the look must know about it.
struct Viewpoint {
    Camera camera;
    /// The depths between which fog gathers, if they are not the camera's own.
    std::optional<std::pair<double, double>> fog_range;
    /// These two are as in Space.
    bool is_moving = false;
    std::optional<double> magnification;
    /// How far away the thing to look at is.
    double focus = 1;
};

/// Places the camera at any time. A cell's centre is at its own coordinates.
class CameraRig {
public:
    /// It follows the options as keyframes change them, so they must outlive it.
    CameraRig(const Options& options, const Settings& settings);

    /// `random` is the round's stream for the camera.
    [[nodiscard]] Viewpoint viewpoint(const Fraction& time, Random random, Size size) const;

private:
    [[nodiscard]] Viewpoint from_outside(const Fraction& time, Random random, Size size) const;
    [[nodiscard]] Viewpoint manual(Size size) const;
    [[nodiscard]] Viewpoint flying(const Fraction& time, Size size) const;
    /// Gives a camera that is already placed its lens and its depths.
    [[nodiscard]] Viewpoint free_viewpoint(Camera camera, Size size) const;
    /// How far along `forward` the grid and its fittings reach from the grid's middle.
    [[nodiscard]] double half_depth(Vec3 forward) const;

    const Options& options_;
    Vec3 half_;
    Vec3 middle_;
    /// From the middle, for a camera outside the grid.
    double usual_distance_;
    Fraction orbit_time_;
    FlightPath path_;
    Travel laps_;
};

} // namespace seedreel::pipes
