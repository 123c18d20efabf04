// Bands and balls as polygons for solid.glsl.

#include "gl/painter.hpp"

namespace seedreel::gl {
namespace {

constexpr double normal_scale = 0x1p28;
constexpr double depth_scale = 0x1p30;

struct Vertex {
    Vec2 at;
    double depth = 0;
    /// Right and up, as seen along the ray to the eye.
    Vec2 normal;
    bool faces_eye = false;
};

/// Right and up, at right angles to the ray from a point to the eye.
struct Sight {
    Sight(const Camera& camera, Vec3 point)
        : to_eye(normalized(camera.eye - point)),
          right(normalized(camera.right - to_eye * dot(camera.right, to_eye))), up(cross(to_eye, right)) {}

    Vec3 to_eye;
    Vec3 right;
    Vec3 up;
};

Vertex vertex_on(const Ring& ring, const Sight& sight, Vec2 angle, const Camera& camera) {
    const Vec3 outward = ring.u * angle.x + ring.v * angle.y;
    const Vec3 point = ring.centre + outward * ring.radius;
    const Vec3 normal = outward * ring.normal.x + cross(ring.u, ring.v) * ring.normal.y;
    const Vec3 seen = camera.project(point);
    return {snapped({seen.x, seen.y}),
            seen.z,
            {dot(normal, sight.right), dot(normal, sight.up)},
            dot(normal, camera.eye - point) > 0};
}

/// Draws `corners` with the normals and depths that vary evenly through the three vertices.
void add_face(Painter& painter, std::span<const Vec2> corners, const std::array<Vertex, 3>& vertices,
              Color color, double bulge, const Camera& camera) {
    const Vertex& a = vertices[0];
    const Vertex& b = vertices[1];
    const Vertex& c = vertices[2];
    const Vec2 ab = b.at - a.at;
    const Vec2 ac = c.at - a.at;
    const double area = cross(ab, ac);
    if (std::abs(area) < 0x1p-9) {
        return;
    }
    // The shader counts in eighths of a pixel.
    const Vec2 per_b = perpendicular(ac) * (-0.125 / area);
    const Vec2 per_c = perpendicular(ab) * (0.125 / area);
    const auto fit = [&](double at_a, double at_b, double at_c, double scale) {
        return plane(a.at * 8, at_a * scale, (per_b * (at_b - at_a) + per_c * (at_c - at_a)) * scale);
    };
    const Plane x = fit(a.normal.x, b.normal.x, c.normal.x, normal_scale);
    const Plane y = fit(a.normal.y, b.normal.y, c.normal.y, normal_scale);
    const Plane depth = fit(a.depth, b.depth, c.depth, depth_scale);
    painter.polygon({Shader::solid, camera.metal ? 1 : 0}, corners,
                    std::array{x.base, x.dx, x.dy, word(color), y.base, y.dx, y.dy,
                               ceil_to_int(bulge * 0x1p23), depth.base, depth.dx, depth.dy,
                               word(camera.fog)});
}

void add_triangle(Painter& painter, const std::array<Vertex, 3>& vertices, Color color,
                  const Camera& camera) {
    add_face(painter, std::array{vertices[0].at, vertices[1].at, vertices[2].at}, vertices, color, 0, camera);
}

/// Quarter turns are applied exactly, so that rings with turned axes have the very same corners.
Vec2 corner_angle(int corner, int sides) {
    const int quarter = sides / 4;
    Vec2 angle = direction(static_cast<double>(corner % quarter) / sides);
    for (int turns = corner / quarter; turns > 0; --turns) {
        angle = perpendicular(angle);
    }
    return angle;
}

} // namespace

void add(Painter& painter, const Band& band, const Camera& camera) {
    const Sight from_sight(camera, band.from.centre);
    const Sight to_sight(camera, band.to.centre);
    Vertex from;
    Vertex to;
    for (int corner = 0; corner <= band.sides; ++corner) {
        const Vec2 angle = corner_angle(corner, band.sides);
        const Vertex next_from = vertex_on(band.from, from_sight, angle, camera);
        const Vertex next_to = vertex_on(band.to, to_sight, angle, camera);
        if (corner > 0 && (from.faces_eye || to.faces_eye || next_from.faces_eye || next_to.faces_eye)) {
            add_triangle(painter, {from, to, next_to}, band.color, camera);
            add_triangle(painter, {from, next_to, next_from}, band.color, camera);
        }
        from = next_from;
        to = next_to;
    }
}

void add(Painter& painter, const Ball& ball, const Camera& camera) {
    const Sight sight(camera, ball.centre);
    const Vec3 centre = camera.project(ball.centre);
    const auto half_axis = [&](Vec3 along) {
        return (camera.project(ball.centre + along * ball.radius) -
                camera.project(ball.centre - along * ball.radius)) *
               0.5;
    };
    const Vec3 right = half_axis(sight.right);
    const Vec3 up = half_axis(sight.up);
    const auto vertex = [&](double x, double y) {
        const Vec3 seen = centre + right * x + up * y;
        return Vertex{{seen.x, seen.y}, seen.z, {x, y}};
    };
    constexpr int sides = 8;
    std::array<Vec2, sides> corners{};
    for (int corner = 0; corner < sides; ++corner) {
        const Vec2 outward = corner_angle(2 * corner + 1, 2 * sides) * 1.1;
        corners[static_cast<std::size_t>(corner)] = vertex(outward.x, outward.y).at;
    }
    add_face(painter, corners, {vertex(0, 0), vertex(1, 0), vertex(0, 1)}, ball.color,
             half_axis(sight.to_eye).z, camera);
}

} // namespace seedreel::gl
