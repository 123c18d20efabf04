#pragma once

#include "core/base/math.hpp"
#include "core/params/fields.hpp"
#include "core/params/palette.hpp"
#include "draw/geometry/solids.hpp"
#include "draw/geometry/studio.hpp"
#include "kinds/studio/options.hpp"
#include "scene/settings.hpp"

#include <array>

namespace seedreel::pipes {

/// The coordinates of a grid cell, or a grid's size: x to the right, y up and z towards the front.
using Cell = std::array<int, 3>;

enum class Joints : std::uint8_t { elbow, ball, mixed };
enum class Ends : std::uint8_t { ball, round, flat };
enum class Transition : std::uint8_t { cut, fade, dissolve, retract };
enum class CameraMode : std::uint8_t { front, random, orbit, manual, fly };
enum class Cycle : std::uint8_t { rounds, endless };

enum class Lighting : std::uint8_t { classic, studio };

/// The table `[pipes]`. Lengths are in cells.
struct Options {
    std::optional<Cell> grid;
    int grid_side = 12;
    int grid_depth = 12;
    double speed = 21;
    double straight_weight = 10;
    int max_length = 42;
    int pipes_per_round = 24;
    int concurrent = 6;
    double radius = 0.22;
    Between<Palette> colors{Palette("reef")};
    AutoColor joint_color;
    AutoColor fitting_color;
    Color bolt_color = rgb(0xdfe4ea);
    Color valve_color = rgb(0xf0382e);
    Joints joints = Joints::mixed;
    Ends ends = Ends::ball;
    double fittings = 0.07;
    double fog = 0.75;
    Lighting lighting = Lighting::classic;
    StudioOptions studio;
    Cycle cycle = Cycle::rounds;
    std::optional<Fraction> round_time;
    Fraction hold = 1;
    Transition transition = Transition::fade;
    Fraction transition_time{4, 5};
    CameraMode camera = CameraMode::random;
    /// Read `zoom` and `fov` through `magnification` and `field_of_view`, since their defaults depend on the
    /// camera.
    std::optional<double> zoom;
    std::optional<double> fov;
    Fraction orbit_time = 40;
    /// The manual camera's yaw, pitch and roll, in degrees.
    double yaw = 0;
    double pitch = 0;
    double roll = 0;
    Between<std::optional<double>> distance;
    Between<std::optional<Vec3>> target;
    double fly_speed = 2;
    double corridor = 1.6;
    /// The names of the layers that the pipes grow around.
    Words avoid;
    /// The name of the layer inside whose shape the pipes grow, or empty.
    std::string fill;

    Keys keys();

    /// Whether the eye may be among the pipes.
    [[nodiscard]] bool has_free_camera() const {
        return camera == CameraMode::manual || camera == CameraMode::fly;
    }
    [[nodiscard]] double magnification() const { return zoom.value_or(has_free_camera() ? 1 : 1.18); }
    [[nodiscard]] double field_of_view() const { return fov.value_or(camera == CameraMode::fly ? 64 : 32); }

    /// Returns the wall or floor that catches shadows. The result is empty unless the lighting is studio and
    /// a backdrop is set.
    [[nodiscard]] std::optional<ShadowCatcher> shadow_catcher() const;
    [[nodiscard]] Cell grid_for(const Settings& settings) const;
    /// Returns the time from the end of a round's growth to the start of the next round, in seconds: the hold
    /// plus the transition.
    [[nodiscard]] Fraction pause() const {
        return hold + (transition == Transition::cut ? 0 : transition_time);
    }
};

inline constexpr double least_distance = 0.1;
/// The backdrop lies at the outer faces of the first cells, this far from their centres.
inline constexpr double backdrop_distance = 0.5;

inline Vec3 to_vector(Cell cell) {
    return {static_cast<double>(cell[0]), static_cast<double>(cell[1]), static_cast<double>(cell[2])};
}

} // namespace seedreel::pipes
