// Tessellates bands and balls into polygons for face.glsl and ball.glsl.

#include "draw/gl/tessellate/solids.hpp"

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
          is_lit_later_(stores_normal(polygons.sample_content())) {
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

/// A normal and a depth that are interpolated linearly through three vertices.
struct Interpolants {
    std::array<Plane, 3> normal;
    Plane depth;

    [[nodiscard]] FaceSurface surface(Color color) const {
        const auto values = [this](int Plane::* term, Word last) {
            return std::bit_cast<FaceSurface::Values>(
                std::array{normal[0].*term, normal[1].*term, normal[2].*term, last});
        };
        return {values(&Plane::base, word(color)), values(&Plane::dx, 0), values(&Plane::dy, 0)};
    }
};

/// Returns twice the signed area of a triangle. It is positive if the corners turn from x towards y.
double turn_of(const Vertex& a, const Vertex& b, const Vertex& c) { return cross(b.at - a.at, c.at - a.at); }

bool has_area(const Vertex& a, const Vertex& b, const Vertex& c) {
    return std::abs(turn_of(a, b, c)) >= 0x1p-9;
}

Interpolants interpolants_of(const Vertex& a, const Vertex& b, const Vertex& c) {
    const double area = turn_of(a, b, c);
    // The planes count in eighths of a pixel.
    const Vec2 per_b = perpendicular(c.at - a.at) * (-0.125 / area);
    const Vec2 per_c = perpendicular(b.at - a.at) * (0.125 / area);
    const auto through = [&](double at_a, double at_b, double at_c, double scale) {
        return plane(a.at * 8, at_a * scale, (per_b * (at_b - at_a) + per_c * (at_c - at_a)) * scale);
    };
    return {{through(a.normal.x, b.normal.x, c.normal.x, normal_scale),
             through(a.normal.y, b.normal.y, c.normal.y, normal_scale),
             through(a.normal.z, b.normal.z, c.normal.z, normal_scale)},
            through(a.depth, b.depth, c.depth, depth_scale)};
}

/// Returns whether a polygon's edges are short enough for a ShortPlane.
bool has_short_edges(std::span<const Vec2> corners) {
    constexpr double farthest = 1000;
    return std::ranges::all_of(corners, [first = corners.front()](Vec2 corner) {
        return std::max(std::abs(corner.x - first.x), std::abs(corner.y - first.y)) < farthest;
    });
}

/// Adds a polygon for ball.glsl. `bulge` is in Q23, and is 0 for a flat polygon.
void add_bulging(Polygons& polygons, std::span<const Vec2> corners, const Interpolants& planes, Color color,
                 int bulge, Coverage coverage) {
    color.a = bulge > 0 ? ball_alpha : 255;
    polygons.polygon(
        {Shader::ball}, corners,
        BallAttributes{{planes.normal[0], planes.normal[1], planes.depth, bulge, 0}, planes.surface(color)},
        coverage);
}

/// Adds a polygon for face.glsl. Its corners must turn from x towards y.
void add_face(Polygons& polygons, std::span<const Vec2> corners, const Interpolants& first,
              const Interpolants& second, Color color) {
    color.a = 255;
    FaceAttributes attributes{.surfaces = {first.surface(color), second.surface(color)}};
    attributes.inputs.first_depth = first.depth;
    attributes.inputs.second_depth = second.depth;
    polygons.polygon({Shader::face}, corners, attributes);
}

void add_whole_triangle(Polygons& polygons, const std::array<Vertex, 3>& vertices, Color color) {
    const auto& [a, b, c] = vertices;
    if (!has_area(a, b, c)) {
        return;
    }
    const Interpolants planes = interpolants_of(a, b, c);
    if (const std::array corners{a.at, b.at, c.at}; !has_short_edges(corners)) {
        add_bulging(polygons, corners, planes, color, 0, Coverage::exact);
    } else {
        add_face(polygons, turn_of(a, b, c) > 0 ? corners : std::array{a.at, c.at, b.at}, planes, planes,
                 color);
    }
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

/// Adds the triangles (a, b, c) and (a, c, d). They are one polygon if together they are convex, because one
/// line then covers both.
void add_quadrilateral(Polygons& polygons, const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& d,
                       Color color) {
    const bool is_clipped = a.is_clipped || b.is_clipped || c.is_clipped || d.is_clipped;
    if (!is_clipped && polygons.occlusion().hides(a.seen(), d.seen(), b.seen(), c.seen())) {
        return;
    }
    const auto [least_turn, greatest_turn] =
        std::minmax({turn_of(a, b, c), turn_of(b, c, d), turn_of(c, d, a), turn_of(d, a, b)});
    const std::array corners{a.at, b.at, c.at, d.at};
    if (is_clipped || least_turn * greatest_turn <= 0 || !has_short_edges(corners)) {
        add_triangle(polygons, {a, b, c}, color);
        add_triangle(polygons, {a, c, d}, color);
    } else if (least_turn > 0) {
        add_face(polygons, corners, interpolants_of(a, b, c), interpolants_of(a, c, d), color);
    } else {
        add_face(polygons, std::array{a.at, d.at, c.at, b.at}, interpolants_of(a, c, d),
                 interpolants_of(a, b, c), color);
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

SampleContent sample_content_of(const DrawList& list) {
    if (list.style.pass != Pass::color) {
        return list.style.pass == Pass::normal ? SampleContent::normal : SampleContent::id;
    }
    if (list.space && list.space->studio) {
        return SampleContent::surface;
    }
    const bool is_metal = list.space && list.space->shading.material == Material::metal;
    return is_metal ? SampleContent::metal : SampleContent::plastic;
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
            add_quadrilateral(polygons, from, to, next_to, next_from, band.color);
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
    if (!has_area(vertex(0, 0), vertex(1, 0), vertex(0, 1))) {
        return;
    }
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
    add_bulging(polygons, corners, interpolants_of(vertex(0, 0), vertex(1, 0), vertex(0, 1)), ball.color,
                ceil_to_int(half_axis(basis.to_eye).z * 0x1p23), coverage);
}

} // namespace seedreel::gl
