#include "kinds/pipes/camera_rig.hpp"

#include "kinds/pipes/section.hpp"

namespace seedreel::pipes {

FlightPath::FlightPath(Cell grid, std::int64_t seed) : middle_(to_vector(grid) * 0.5 - Vec3{0.5, 0.5, 0.5}) {
    const Vec3 size = to_vector(grid);
    reach_ = {0.28 * size.x, std::min(0.1 * (size.y - 1), 0.05 * std::min(size.x, size.z)), 0.28 * size.z};
    Random random = Random(static_cast<std::uint64_t>(seed)).fork(-1);
    start_ = random.unit();
    rise_phase_ = random.unit();
    sense_ = random.chance(0.5) ? 1 : -1;
    constexpr int chords = 64;
    for (int i = 0; i < chords; ++i) {
        length_ += seedreel::length(at((i + 1.0) / chords) - at(static_cast<double>(i) / chords));
    }
}

Vec3 FlightPath::at(double laps) const {
    const Vec2 around = direction(start_ + sense_ * laps);
    return middle_ +
           Vec3{reach_.x * around.x, reach_.y * direction(rise_phase_ + 2 * laps).y, reach_.z * around.y};
}

namespace {

/// Returns a camera with no roll that looks at `target` from `distance` away. The angles are in turns. Yaw
/// goes around the vertical axis from the front, and pitch is the elevation above the target.
Camera looking_at(Vec3 target, double yaw_turns, double pitch_turns, double distance) {
    const Vec2 yaw = direction(yaw_turns);
    const Vec2 pitch = direction(pitch_turns);
    const Vec3 back{yaw.y * pitch.x, pitch.y, yaw.x * pitch.x};
    Camera camera;
    camera.eye = target + back * distance;
    camera.forward = back * -1;
    camera.right = {yaw.x, 0, -yaw.y};
    camera.up = cross(back, camera.right);
    return camera;
}

} // namespace

CameraRig::CameraRig(const Options& options, const Settings& settings)
    : options_(options), half_(to_vector(options.grid_for(settings)) * 0.5),
      middle_(half_ - Vec3{0.5, 0.5, 0.5}), usual_distance_(1.7 * length(half_) + 3),
      orbit_time_(options.orbit_time), path_(options.grid_for(settings), settings.seed),
      laps_({settings.animation, "pipes.fly_speed", options.fly_speed, path_.length()},
            settings.loop_length(), 1, 1) {
    if (settings.loop && options.cycle == Cycle::endless) {
        // Endless growth has no clearing to hide the loop's seam, so the loop must hold a whole number of
        // orbits.
        orbit_time_ =
            settings.duration / std::max<std::int64_t>((settings.duration / orbit_time_).round(), 1);
    }
}

Viewpoint CameraRig::viewpoint(const Fraction& time, Random random, Size size) const {
    if (!options_.has_free_camera()) {
        return from_outside(time, random, size);
    }
    return options_.camera == CameraMode::manual ? manual(size) : flying(time, size);
}

double CameraRig::half_depth(Vec3 forward) const {
    return dot(half_, {std::abs(forward.x), std::abs(forward.y), std::abs(forward.z)}) +
           fitting_reach * options_.radius;
}

Viewpoint CameraRig::from_outside(const Fraction& time, Random random, Size size) const {
    const bool orbits = options_.camera == CameraMode::orbit;
    double yaw = 0;
    double pitch = 0;
    if (options_.camera != CameraMode::front) {
        const double side = random.chance(0.5) ? 1 : -1;
        yaw = side * random.between(0.045, 0.09);
        pitch = random.between(0.03, 0.06);
        if (orbits) {
            yaw += (time.modulo(orbit_time_) / orbit_time_).real();
        } else if (!random.chance(0.75) &&
                   (!options_.shadow_catcher() || options_.studio.backdrop != Backdrop::floor)) {
            pitch = -pitch;
        }
    }
    Camera camera = looking_at(middle_, yaw, pitch, usual_distance_);
    camera.centre = {size.width / 2.0, size.height / 2.0};
    camera.focal_length = options_.magnification() * (usual_distance_ - half_.z) *
                          std::min(camera.centre.x / half_.x, camera.centre.y / half_.y);
    camera.near = usual_distance_ - half_depth(camera.forward);
    camera.far = usual_distance_ + half_depth(camera.forward);
    // An orbit changes the depth of the nearest corner, but must not change how finely pipes are tessellated.
    const double depth = orbits ? 0.3 * (camera.near + camera.far) : mix(camera.near, camera.far, 0.15);
    return {camera, std::nullopt, orbits, camera.focal_length / depth, mix(camera.near, camera.far, 0.3)};
}

Viewpoint CameraRig::free_viewpoint(Camera camera, Size size) const {
    constexpr double nearest = 0.1;
    const Vec2 half_angle = direction(options_.field_of_view() / 720);
    camera.centre = {size.width / 2.0, size.height / 2.0};
    camera.focal_length = options_.magnification() * size.short_side() / 2 * half_angle.x / half_angle.y;
    camera.near = std::max(camera.depth_of(middle_) - half_depth(camera.forward), nearest);
    camera.far = std::max(camera.depth_of(middle_) + half_depth(camera.forward), 2.0);
    camera.clips = true;
    // From inside the grid, fog that began at the eye would swallow all but the nearest pipe.
    return {camera, std::pair{std::max(camera.near, 0.25 * camera.far), camera.far}, false, std::nullopt};
}

Viewpoint CameraRig::manual(Size size) const {
    const auto& distance = options_.distance;
    const auto& target = options_.target;
    const double away = mix_decimals(distance.from.value_or(usual_distance_),
                                     distance.to.value_or(usual_distance_), distance.t);
    const Vec3 from = target.from.value_or(middle_);
    const Vec3 to = target.to.value_or(middle_);
    const Vec3 point{mix_decimals(from.x, to.x, target.t), mix_decimals(from.y, to.y, target.t),
                     mix_decimals(from.z, to.z, target.t)};
    Camera camera =
        looking_at(point, options_.yaw / 360, options_.pitch / 360, std::max(away, least_distance));
    if (const Vec2 roll = direction(options_.roll / 360); options_.roll != 0) {
        const Camera level = camera;
        camera.up = level.up * roll.x + level.right * roll.y;
        camera.right = level.right * roll.x - level.up * roll.y;
    }
    Viewpoint viewpoint = free_viewpoint(camera, size);
    viewpoint.focus = std::max(away, least_distance);
    return viewpoint;
}

Viewpoint CameraRig::flying(const Fraction& time, Size size) const {
    // The camera looks ahead into the bend, as a driver does.
    constexpr double laps_ahead = 0.1;
    const double laps = laps_.at(time);
    Camera camera;
    camera.eye = path_.at(laps);
    camera.forward = normalized(path_.at(laps + laps_ahead) - camera.eye);
    camera.right = normalized(cross(camera.forward, {0, 1, 0}));
    camera.up = cross(camera.right, camera.forward);
    Viewpoint viewpoint = free_viewpoint(camera, size);
    viewpoint.is_moving = true;
    viewpoint.focus = 3 * options_.corridor;
    // The fog's range is constant around the lap. Otherwise the fog would pulse as the view turns.
    const double far = 1.4 * std::max(half_.x, half_.z);
    viewpoint.fog_range = {0.25 * far, far};
    return viewpoint;
}

} // namespace seedreel::pipes
