#pragma once

#include "core/base/math.hpp"
#include "core/params/fields.hpp"
#include "core/params/palette.hpp"
#include "draw/geometry/solids.hpp"
#include "draw/geometry/studio.hpp"
#include "scene/asset_store.hpp"
#include "scene/settings.hpp"

#include <array>

namespace seedreel::pipes {

/// The keys that say where a studio's light comes from.
struct StudioLights {
    /// The name of a built-in room to use as the environment. It is empty if the environment is `file`, or if
    /// there is none.
    std::string room;
    std::optional<Asset> file;
    std::shared_ptr<const Panorama> panorama;
    /// The environment's rotation about the vertical axis, in degrees.
    double turn = 0;
    double environment_strength = 1;

    /// The direction towards the key light, or empty for "auto". An automatic light follows the panorama's
    /// brightest source, or stands above the viewer's left shoulder if there is no panorama.
    Between<std::optional<Vec3>> light;
    bool is_light_given = false;
    AutoColor color;
    double strength = 1;

    /// Returns the keys of the lights. They take effect only when `in_studio` holds.
    Keys keys(const Condition& in_studio);
    void load(AssetStore& store);

    [[nodiscard]] bool has_environment() const { return file || !room.empty(); }
    /// Returns the direction towards the key light. The vector is not normalised.
    [[nodiscard]] Vec3 light_direction() const;
    /// Returns a `Studio` with this key light and environment, and defaults for everything else.
    [[nodiscard]] Studio studio() const;
};

/// The coordinates of a grid cell, or a grid's size: x to the right, y up and z towards the front.
using Cell = std::array<int, 3>;

enum class Joints : std::uint8_t { elbow, ball, mixed };
enum class Transition : std::uint8_t { cut, fade, dissolve, retract };
enum class CameraMode : std::uint8_t { front, random, orbit, manual, fly };
enum class Cycle : std::uint8_t { rounds, endless };

enum class Lighting : std::uint8_t { classic, studio };
enum class Backdrop : std::uint8_t { none, wall, floor };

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
    double fittings = 0.07;
    /// The pipes' materials: either one for all pipes, or one for each colour of the palette.
    std::vector<Material> finishes{Material::plastic};
    double fog = 0.75;
    Lighting lighting = Lighting::classic;
    StudioLights lights;
    double softness = 0.2;
    double roughness = 0.15;
    Backdrop backdrop = Backdrop::none;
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

    /// Returns the material that all pipes share, or nothing if their finishes differ.
    [[nodiscard]] std::optional<Material> common_finish() const {
        return std::ranges::count(finishes, finishes.front()) == std::ssize(finishes)
                   ? std::optional(finishes.front())
                   : std::nullopt;
    }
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

inline Vec3 to_vector(Cell cell) {
    return {static_cast<double>(cell[0]), static_cast<double>(cell[1]), static_cast<double>(cell[2])};
}

} // namespace seedreel::pipes
