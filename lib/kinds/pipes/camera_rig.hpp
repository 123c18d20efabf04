#pragma once

#include "draw/geometry/camera.hpp"
#include "kinds/pipes/options.hpp"

namespace seedreel::pipes {

/// The circuit that a flying camera follows: an ellipse around the grid's upright axis, which rises and falls
/// twice in a lap.
class FlightPath {
public:
    /// The least width and depth of the grid, in cells. A smaller grid has no room for pipes around the
    /// camera's corridor.
    static constexpr int least_side = 7;

    FlightPath(Cell grid, std::int64_t seed);

    [[nodiscard]] Vec3 at(double laps) const;
    /// Returns the length of one lap, in cells.
    [[nodiscard]] double length() const { return length_; }

private:
    Vec3 middle_;
    /// x and z are the ellipse's semi-axes, and y is the amplitude of the rise and fall, in cells.
    Vec3 reach_;
    /// Where on the ellipse the flight starts, in laps.
    double start_;
    double rise_phase_;
    /// The direction of travel around the ellipse: 1 or -1.
    double sense_;
    double length_ = 0;
};

/// A placed camera, with the fog, tessellation and focus settings that depend on its placement.
struct Viewpoint {
    Camera camera;
    /// The depths between which fog thickens. If this is empty, the camera's near and far depths are used.
    std::optional<std::pair<double, double>> fog_range;
    /// Whether the camera moves by itself, as in an orbit or a flight, and not only by keyframes.
    bool is_moving = false;
    /// The pixels per cell that decide how finely pipes are tessellated. It is empty for a camera that may be
    /// among the pipes.
    std::optional<double> magnification;
    /// The distance from the eye to the subject, in cells.
    double focus = 1;
};

/// Places the camera at any time. A cell's centre is at its own coordinates.
class CameraRig {
public:
    /// The rig keeps a reference to `options`, so that it follows their keyframes. They must outlive it.
    CameraRig(const Options& options, const Settings& settings);

    /// Returns the viewpoint at a scene time, for an image of `size`. `random` is the current round's random
    /// stream for the camera.
    [[nodiscard]] Viewpoint viewpoint(const Fraction& time, Random random, Size size) const;

private:
    [[nodiscard]] Viewpoint from_outside(const Fraction& time, Random random, Size size) const;
    [[nodiscard]] Viewpoint manual(Size size) const;
    [[nodiscard]] Viewpoint flying(const Fraction& time, Size size) const;
    /// Completes a manual or flying camera that is already placed, by setting its focal length, its near and
    /// far depths and its fog.
    [[nodiscard]] Viewpoint free_viewpoint(Camera camera, Size size) const;
    /// Returns how far the grid and its fittings reach from the grid's middle along `forward`, in cells.
    [[nodiscard]] double half_depth(Vec3 forward) const;

    const Options& options_;
    Vec3 half_;
    Vec3 middle_;
    /// The default distance from the grid's middle to a camera outside the grid, in cells.
    double usual_distance_;
    Fraction orbit_time_;
    FlightPath path_;
    Travel laps_;
};

} // namespace seedreel::pipes
