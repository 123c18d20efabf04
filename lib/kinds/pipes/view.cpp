#include "kinds/pipes/view.hpp"

#include "kinds/pipes/fittings.hpp"

namespace seedreel::pipes {
namespace {

/// In turns: around the vertical axis, and above the level.
Vec2 view_angles(const Options& options, Random random, const Fraction& time) {
    if (options.camera == View::front) {
        return {};
    }
    const double side = random.chance(0.5) ? 1 : -1;
    const double yaw = side * random.between(0.045, 0.09);
    const double pitch = random.between(0.03, 0.06);
    if (options.camera == View::orbit) {
        return {yaw + (time.modulo(options.orbit_time) / options.orbit_time).real(), pitch};
    }
    return {yaw, random.chance(0.75) ? pitch : -pitch};
}

} // namespace

Camera place_camera(const Options& options, Cell grid, const Schedule& schedule, const Fraction& time,
                    Size size) {
    const Vec2 angles = view_angles(options, schedule.stream(Stream::camera), time);
    const Vec2 yaw = direction(angles.x);
    const Vec2 pitch = direction(angles.y);
    const Vec3 back{yaw.y * pitch.x, pitch.y, yaw.x * pitch.x};
    const Vec3 half = to_vector(grid) * 0.5;
    const double distance = 1.7 * length(half) + 3;
    const double half_depth =
        dot(half, {std::abs(back.x), std::abs(back.y), std::abs(back.z)}) + fitting_reach * options.radius;

    Camera camera;
    camera.eye = half - Vec3{0.5, 0.5, 0.5} + back * distance;
    camera.forward = back * -1;
    camera.right = {yaw.x, 0, -yaw.y};
    camera.up = cross(back, camera.right);
    camera.centre = {size.width / 2.0, size.height / 2.0};
    camera.focal_length =
        options.zoom * (distance - half.z) * std::min(camera.centre.x / half.x, camera.centre.y / half.y);
    camera.near = distance - half_depth;
    camera.far = distance + half_depth;
    return camera;
}

} // namespace seedreel::pipes
