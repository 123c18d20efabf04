// Tessellates bands and balls into polygons for solid.glsl and surface.glsl.

#include "draw/gl/tessellate/polygons.hpp"

namespace seedreel::gl {
namespace {

constexpr double normal_scale = 0x1p28;
constexpr double depth_scale = 0x1p30;

struct Vertex {
    Vec2 at;
    double depth = 0;
    /// The normal in the ViewBasis: x is right, y is up, and z is towards the eye.
    Vec3 normal;
    /// The vertex's position in the world. If the near plane clips the vertex, only `point` and `normal` are
    /// valid.
    Vec3 point = {}; // NOLINT(readability-redundant-member-init): a ball's vertices leave it out
    bool is_clipped = false;

    [[nodiscard]] Vec3 seen() const { return {at.x, at.y, depth}; }
};

Vertex projected(const Camera& camera, Vec3 point, Vec3 normal) {
    const Vec3 seen = camera.project(point);
    return {snapped({seen.x, seen.y}), seen.z, normal, point};
}

/// The corners of a ring. Each is projected on demand, because only the corners of faces that are drawn need
/// it.
class ProjectedRing {
public:
    ProjectedRing(const Ring& ring, std::span<const Vec2> angles, const Polygons& polygons)
        : camera_(polygons.camera()), basis_(camera_, ring.centre),
          is_lit_later_(polygons.solid_style() >= surface_style) {
        const Vec3 axial = cross(ring.u, ring.v) * ring.normal.y;
        corners_.reserve(angles.size());
        for (const Vec2 angle : angles) {
            const Vec3 outward = ring.u * angle.x + ring.v * angle.y;
            corners_.push_back({ring.centre + outward * ring.radius, outward * ring.normal.x + axial});
        }
    }

    [[nodiscard]] bool faces_eye(std::size_t corner) const {
        return dot(corners_[corner].normal, camera_.eye - corners_[corner].point) > 0;
    }

    [[nodiscard]] Vertex vertex(std::size_t corner) const {
        const auto& [point, normal] = corners_[corner];
        // The lighting later decodes a stored normal with the basis at its pixel, so such a normal needs the
        // basis at its vertex and not at the ring's centre.
        const ViewBasis basis = is_lit_later_ ? ViewBasis(camera_, point) : basis_;
        const Vec3 turned{dot(normal, basis.right), dot(normal, basis.up), dot(normal, basis.to_eye)};
        const bool is_clipped = camera_.clips && camera_.depth_of(point) < camera_.near;
        return is_clipped ? Vertex{{}, 0, turned, point, true} : projected(camera_, point, turned);
    }

private:
    struct Corner {
        Vec3 point;
        Vec3 normal;
    };

    const Camera& camera_;
    ViewBasis basis_;
    bool is_lit_later_;
    std::vector<Corner> corners_;
};

/// Adds the polygon `corners`, with normals and depths that are interpolated linearly through the three
/// vertices.
void add_face(Polygons& polygons, std::span<const Vec2> corners, const std::array<Vertex, 3>& vertices,
              Color color, double bulge, Coverage coverage = Coverage::exact) {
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
    const auto through = [&](double at_a, double at_b, double at_c, double scale) {
        return plane(a.at * 8, at_a * scale, (per_b * (at_b - at_a) + per_c * (at_c - at_a)) * scale);
    };
    SolidInputs inputs = polygons.fog();
    inputs.normal_x = through(a.normal.x, b.normal.x, c.normal.x, normal_scale);
    inputs.normal_y = through(a.normal.y, b.normal.y, c.normal.y, normal_scale);
    inputs.depth = through(a.depth, b.depth, c.depth, depth_scale);
    inputs.bulge = ceil_to_int(bulge * 0x1p23);
    inputs.color = word(color);

    if (polygons.solid_style() < id_style) {
        polygons.polygon({Shader::solid, polygons.solid_style()}, corners, inputs, coverage);
        return;
    }
    const SurfaceInputs surface{inputs.normal_x, inputs.normal_y,
                                inputs.depth,    through(a.normal.z, b.normal.z, c.normal.z, normal_scale),
                                inputs.bulge,    inputs.color};
    polygons.polygon({Shader::surface, polygons.solid_style()}, corners, surface, coverage);
}

void add_whole_triangle(Polygons& polygons, const std::array<Vertex, 3>& vertices, Color color) {
    add_face(polygons, std::array{vertices[0].at, vertices[1].at, vertices[2].at}, vertices, color, 0);
}

/// Adds a triangle, after clipping it to the camera's near plane by the Sutherland-Hodgman method.
void add_triangle(Polygons& polygons, const std::array<Vertex, 3>& vertices, Color color) {
    if (std::ranges::none_of(vertices, &Vertex::is_clipped)) {
        add_whole_triangle(polygons, vertices, color);
        return;
    }
    const Camera& camera = polygons.camera();
    std::vector<Vertex> kept;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vertex& from = vertices[i];
        const Vertex& to = vertices[(i + 1) % 3];
        if (!from.is_clipped) {
            kept.push_back(from);
        }
        if (from.is_clipped != to.is_clipped) {
            // The crossing is always interpolated from the visible end, so that two triangles which share
            // this edge get the same point.
            const Vertex& seen = from.is_clipped ? to : from;
            const Vertex& lost = from.is_clipped ? from : to;
            const double depth = camera.depth_of(seen.point);
            const double t = (depth - camera.near) / (depth - camera.depth_of(lost.point));
            kept.push_back(
                projected(camera, mix(seen.point, lost.point, t), mix(seen.normal, lost.normal, t)));
        }
    }
    for (std::size_t i = 2; i < kept.size(); ++i) {
        add_whole_triangle(polygons, {kept[0], kept[i - 1], kept[i]}, color);
    }
}

/// Returns the unit vectors towards the corners of a ring with `sides` sides, with the first repeated at the
/// end. Quarter turns are applied exactly, so that rings whose axes differ by a quarter turn have identical
/// corners.
std::span<const Vec2> corner_angles(int sides) {
    static const auto rings = [] {
        std::array<std::vector<Vec2>, Band::most_sides / 4 + 1> all;
        for (std::size_t quarter = 1; quarter < all.size(); ++quarter) {
            std::vector<Vec2>& angles = all[quarter];
            for (std::size_t corner = 0; corner <= 4 * quarter; ++corner) {
                angles.push_back(corner < quarter ? direction(static_cast<double>(corner) /
                                                              static_cast<double>(4 * quarter))
                                                  : perpendicular(angles[corner - quarter]));
            }
        }
        return all;
    }();
    return rings[static_cast<std::size_t>(sides / 4)];
}

} // namespace

SolidInputs fog_inputs(const Camera& camera, const Shading& shading, Color fog) {
    const auto depth_at = [&camera](double distance) {
        return round_to_int(0x1p23 * (camera.far / distance - 1) *
                            (camera.near / (camera.far - camera.near)));
    };
    const auto [near, far] = shading.fog_range.value_or(std::pair{camera.near, camera.far});
    // The range is at least 2^6, so that the gain's product with a fraction fits in a word.
    const int range = std::max(depth_at(near) - depth_at(far), 64);
    SolidInputs inputs{};
    inputs.fog = word(fog);
    inputs.fog_near = depth_at(near);
    inputs.fog_shift = std::max(static_cast<int>(std::bit_width(static_cast<unsigned>(range - 1))) - 12, 0);
    inputs.fog_gain = (1 << 24) / (range >> inputs.fog_shift);
    return inputs;
}

void add(Polygons& polygons, const Band& band) {
    const std::span<const Vec2> angles = corner_angles(band.sides);
    const ProjectedRing first(band.from, angles, polygons);
    const ProjectedRing second(band.to, angles, polygons);
    Vertex from;
    Vertex to;
    bool faced = first.faces_eye(0) || second.faces_eye(0);
    bool drew = false;
    for (std::size_t corner = 1; corner < angles.size(); ++corner) {
        const bool faces = first.faces_eye(corner) || second.faces_eye(corner);
        if (faced || faces) {
            if (!drew) {
                from = first.vertex(corner - 1);
                to = second.vertex(corner - 1);
            }
            const Vertex next_from = first.vertex(corner);
            const Vertex next_to = second.vertex(corner);
            if (from.is_clipped || to.is_clipped || next_from.is_clipped || next_to.is_clipped ||
                !polygons.occlusion().hides(from.seen(), next_from.seen(), to.seen(), next_to.seen())) {
                add_triangle(polygons, {from, to, next_to}, band.color);
                add_triangle(polygons, {from, next_to, next_from}, band.color);
            }
            from = next_from;
            to = next_to;
        }
        drew = faced || faces;
        faced = faces;
    }
}

void add(Polygons& polygons, const Ball& ball) {
    const Camera& camera = polygons.camera();
    const ViewBasis basis(camera, ball.centre);
    const Vec3 centre = camera.project(ball.centre);
    const auto half_axis = [&](Vec3 along) {
        return (camera.project(ball.centre + along * ball.radius) -
                camera.project(ball.centre - along * ball.radius)) *
               0.5;
    };
    const Vec3 right = half_axis(basis.right);
    const Vec3 up = half_axis(basis.up);
    const Vec2 extent{std::abs(right.x) + std::abs(up.x) + 1, std::abs(right.y) + std::abs(up.y) + 1};
    if (polygons.occlusion().hides({Vec2{centre.x, centre.y} - extent, extent * 2},
                                   centre.z + 2 * half_axis(basis.to_eye).z)) {
        return;
    }
    const auto vertex = [&](double x, double y) {
        const Vec3 seen = centre + right * x + up * y;
        return Vertex{{seen.x, seen.y}, seen.z, {x, y, 0}};
    };
    // A small ball's octagon uses exact coverage, because snapping its corners could otherwise cut into the
    // ball.
    constexpr double least_loose_radius = 8;
    const double radius = std::min(length(Vec2{right.x, right.y}), length(Vec2{up.x, up.y}));
    const Coverage coverage = radius < least_loose_radius ? Coverage::exact : Coverage::loose;
    const double reach = coverage == Coverage::exact ? 1.1 : 1.1 * (1 + loose_margin / radius);
    const std::span<const Vec2> angles = corner_angles(16);
    std::array<Vec2, 8> corners{};
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const Vec2 outward = angles[2 * corner + 1] * reach;
        corners[corner] = vertex(outward.x, outward.y).at;
    }
    add_face(polygons, corners, {vertex(0, 0), vertex(1, 0), vertex(0, 1)}, ball.color,
             half_axis(basis.to_eye).z, coverage);
}

} // namespace seedreel::gl
