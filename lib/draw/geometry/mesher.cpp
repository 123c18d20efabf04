#include "draw/geometry/mesher.hpp"

#include <numbers>

namespace seedreel {
namespace {

/// Appends one capsule for each straight stretch of a pipe, or three for an elbow. Their radius is the pipe's
/// `end_radius` less `shrunk`.
void add_chords(const Part& part, const Pipe& pipe, double shrunk, std::vector<Occluder>& capsules) {
    double from = pipe.is_remnant ? pipe.fraction : 0;
    double to = pipe.is_remnant ? 1 : pipe.fraction;
    if (pipe.has_flat_ends) {
        // A capsule's round end must not stick out of a flat one.
        from = pipe.is_remnant || pipe.in == Vec3{}
                   ? std::max(from, pipe.in == Vec3{} ? 0.5 : 0) + 0.9 * pipe.radius
                   : from;
        to = to < 1 || pipe.out == Vec3{} ? std::min(to, pipe.out == Vec3{} ? 0.5 : 1) - 0.9 * pipe.radius
                                          : to;
    }
    const int chords = pipe.in == pipe.out ? 1 : (pipe.is_cornered ? 2 : 3);
    for (int chord = 0; chord < chords && pipe.end_radius > 0; ++chord) {
        const double start = std::max(static_cast<double>(chord) / chords, from);
        if (const double end = std::min((chord + 1.0) / chords, to); start < end) {
            capsules.push_back({pipe.point_at(start), pipe.point_at(end), pipe.end_radius - shrunk,
                                part.color, part.id, part.material});
        }
    }
}

} // namespace

void add_occluders(std::span<const Part> parts, std::vector<Occluder>& capsules) {
    for (const Part& part : parts) {
        if (const auto* pipe = std::get_if<Pipe>(&part.solid)) {
            add_chords(part, *pipe, 0, capsules);
        } else if (const auto* ball = std::get_if<Ball>(&part.solid)) {
            capsules.push_back(
                {ball->centre, ball->centre, ball->radius, part.color, part.id, part.material});
        } else {
            const Assembly assembly = std::get<std::function<Assembly()>>(part.solid)();
            for (const Rod& rod : assembly.outline) {
                capsules.push_back({rod.from, rod.to, rod.radius, part.color, part.id, part.material});
            }
        }
    }
}

void add_interiors(std::span<const Part> parts, std::vector<Occluder>& capsules) {
    // The chords of an elbow lie up to this far inside its curve.
    constexpr double sag = 0.018;
    for (const Part& part : parts) {
        if (const auto* pipe = std::get_if<Pipe>(&part.solid); pipe != nullptr && !pipe->has_flat_ends) {
            add_chords(part, *pipe, sag, capsules);
        }
    }
}

namespace {

/// Returns a ring whose `u` and `v` are right-handed about `axis`. So rings on one axis have the same
/// corners, whatever `u` is.
Ring ring(Vec3 centre, Vec3 axis, Vec3 u, double radius, Vec2 normal = {1, 0}) {
    return {centre, u, cross(axis, u), radius, normal};
}

/// Returns the scale, in pixels per unit of length, that decides how finely solids near a point are meshed.
double pixels_near(Vec3 point, const Space& space) {
    // A studio lights each pixel by its interpolated normal, so facets show only in the silhouette, and a
    // coarser mesh will do.
    const double fineness = space.studio ? 0.7 : 1;
    const Camera& camera = space.camera;
    return fineness * space.magnification.value_or(camera.focal_length /
                                                   std::max(length(point - camera.eye) - 0.7, 0.5));
}

/// A visitor that appends the mesh of each solid to `shapes`, all at one level of detail.
struct Mesher {
    const Camera& camera;
    /// The level of detail in pixels per unit of length, from `pixels_near`.
    double pixels;
    Shapes& shapes;
    /// Whether a ball may stay a Ball, which is right only for this camera.
    bool allows_flat_balls = true;

    /// Returns how many straight pieces a quarter circle needs to stay within a quarter of a pixel of the
    /// true curve.
    [[nodiscard]] int pieces_in_quarter(double radius) const {
        constexpr double most_error_in_pixels = 0.25;
        return std::clamp(
            ceil_to_int(std::numbers::pi / 2 * std::sqrt(radius * pixels / (8 * most_error_in_pixels))), 3,
            Band::most_sides / 4);
    }

    /// Returns whether a ball is accurate enough when drawn as one flat polygon, which ignores the
    /// perspective within the ball.
    [[nodiscard]] bool is_true_when_flat(const Ball& ball) const {
        const double depth = camera.depth_of(ball.centre);
        if (depth < camera.near + 2 * ball.radius) {
            return false;
        }
        constexpr double most_error_in_pixels = 0.4;
        const double size = ball.radius / depth;
        const double off_axis = length(ball.centre - camera.eye - camera.forward * depth) / depth;
        return camera.focal_length * size * size * (off_axis + size / 2) < most_error_in_pixels;
    }

    void operator()(const Ball& ball) const {
        if (allows_flat_balls && (!camera.clips || is_true_when_flat(ball))) {
            shapes.emplace_back(ball);
            return;
        }
        constexpr Vec3 pole{0, 1, 0};
        const int pieces = pieces_in_quarter(ball.radius);
        const auto latitude = [&](int index) {
            const Vec2 normal = direction(index / (4.0 * pieces));
            return ring(ball.centre + pole * (ball.radius * normal.y), pole, square_to(pole),
                        ball.radius * normal.x, normal);
        };
        for (int index = -pieces; index < pieces; ++index) {
            shapes.emplace_back(Band{latitude(index), latitude(index + 1), 4 * pieces, ball.color});
        }
    }

    void operator()(const Tube& tube) const {
        if (tube.length <= 0) {
            return;
        }
        // Normals are interpolated linearly on the screen. That is accurate only if a band spans a small
        // angle of view, so a near tube is split into several bands.
        constexpr double widest_angle = 0.25;
        const double nearest = std::max(length(tube.from - camera.eye) - tube.length, 0.5);
        const int bands = camera.clips ? ceil_to_int(tube.length / (widest_angle * nearest)) : 1;
        const auto ring_at = [&](int index) {
            return ring(tube.from + tube.along * (tube.length * index / bands), tube.along,
                        square_to(tube.along), tube.radius);
        };
        for (int band = 0; band < bands; ++band) {
            shapes.emplace_back(
                Band{ring_at(band), ring_at(band + 1), 4 * pieces_in_quarter(tube.radius), tube.color});
        }
    }

    static Ring ring_of(const Bend& bend, double fraction) {
        const Vec2 angle = direction(fraction / 4);
        return ring(bend.from + (bend.along * angle.y + bend.turn * (1 - angle.x)) * bend.bend_radius,
                    bend.along * angle.x + bend.turn * angle.y, cross(bend.along, bend.turn), bend.radius);
    }

    void operator()(const Bend& bend) const {
        const int pieces = pieces_in_quarter(bend.bend_radius + bend.radius);
        Ring previous = ring_of(bend, 0);
        for (int piece = 0; piece < pieces * bend.fraction; ++piece) {
            const Ring next = ring_of(bend, std::min((piece + 1.0) / pieces, bend.fraction));
            shapes.emplace_back(Band{previous, next, 4 * pieces_in_quarter(bend.radius), bend.color});
            previous = next;
        }
    }

    void operator()(const Sweep& sweep) const {
        for (std::size_t i = 1; i < sweep.rings.size(); ++i) {
            shapes.emplace_back(
                Band{sweep.rings[i - 1], sweep.rings[i], 4 * pieces_in_quarter(sweep.radius), sweep.color});
        }
    }

    /// Adds a disc that closes a tube at the ring `rim`. It faces along the ring's axis if `side` is 1, and
    /// against it if `side` is -1.
    void add_disc(Ring rim, double side, double tube_radius, Color color) const {
        rim.normal = {0, side};
        Ring hub = rim;
        hub.radius = 0;
        shapes.emplace_back(Band{rim, hub, 4 * pieces_in_quarter(tube_radius), color});
    }

    void operator()(const Collar& collar) const {
        const double bevel = std::min(collar.half_length * 0.8, collar.radius * 0.14);
        const auto ring_at = [&](double along, double radius, Vec2 normal) {
            return ring(collar.centre + collar.along * along, collar.along, square_to(collar.along), radius,
                        normal);
        };
        const auto edge = [&](double side, double eighths) {
            const Vec2 normal = direction(side * eighths / 8);
            return ring_at(side * (collar.half_length - bevel) + bevel * normal.y,
                           collar.radius - bevel + bevel * normal.x, normal);
        };
        const auto hub = [&](double side) { return ring_at(side * collar.half_length, 0, {0, side}); };
        const std::array rings{hub(-1),    edge(-1, 2), edge(-1, 1), edge(-1, 0),
                               edge(1, 0), edge(1, 1),  edge(1, 2),  hub(1)};
        for (std::size_t i = 1; i < rings.size(); ++i) {
            shapes.emplace_back(
                Band{rings[i - 1], rings[i], 4 * pieces_in_quarter(collar.radius), collar.color});
        }
    }
};

/// Closes a pipe that has flat ends, and rounds its corner if it has one. `in`, `out` and `fraction` describe
/// it as a growing pipe.
void add_flat_ends(const Pipe& pipe, Vec3 in, Vec3 out, double fraction, Color color, const Mesher& mesh) {
    const auto add_disc = [&](Vec3 centre, Vec3 axis, double side) {
        mesh.add_disc(ring(centre, axis, square_to(axis), pipe.end_radius), side, pipe.radius, color);
    };
    const bool is_open = pipe.is_remnant || fraction < 1;
    if (in == Vec3{}) {
        add_disc(pipe.centre, out, -1);
    } else if (out != Vec3{} && pipe.is_cornered) {
        // The corner's ball swells as the end comes near, so that it does not pop.
        mesh(Ball{pipe.centre - in * std::max(0.5 - fraction, 0.0), pipe.radius * smoothstep(2 * fraction),
                  color});
    }
    if (out == Vec3{} || (is_open && (in == out || (pipe.is_cornered && fraction < 0.5 && in != Vec3{})))) {
        add_disc(pipe.centre + in * (std::min(fraction, out == Vec3{} ? 0.5 : 1) - 0.5), in, 1);
    } else if (is_open && pipe.is_cornered) {
        add_disc(pipe.centre + out * std::max(fraction - 0.5, 0.0), out, 1);
    } else if (is_open) {
        mesh.add_disc(Mesher::ring_of({pipe.centre - in * 0.5, in, out, 0.5, pipe.radius, color}, fraction),
                      1, pipe.radius, color);
    }
}

void add_pipe(const Pipe& pipe, Color color, const Space& space, const Mesher& mesh) {
    // A remnant is meshed as a pipe that grows in the opposite direction.
    const Vec3 in = pipe.is_remnant ? pipe.out * -1 : pipe.in;
    const Vec3 out = pipe.is_remnant ? pipe.in * -1 : pipe.out;
    const double fraction = pipe.is_remnant ? 1 - pipe.fraction : pipe.fraction;
    const Vec3 entry = pipe.centre - in * 0.5;

    // A neighbouring pipe with a different number of sides would leave a crack, so a short tube overlaps the
    // joint.
    constexpr double overlap = 0.06;
    if (const Mesher other{mesh.camera, pixels_near(pipe.centre - in, space), mesh.shapes};
        fraction >= overlap && other.pieces_in_quarter(pipe.radius) != mesh.pieces_in_quarter(pipe.radius)) {
        (other.pixels < mesh.pixels ? other
                                    : mesh)(Tube{entry - in * overlap, in, 2 * overlap, pipe.radius, color});
    }
    // A pipe of one cell has no direction, so it is always a ball.
    const bool is_flat = pipe.has_flat_ends && (in != Vec3{} || out != Vec3{});
    Vec3 end = entry + in * fraction;
    if (pipe.is_cornered) {
        mesh(Tube{entry, in, in == Vec3{} ? 0 : std::min(fraction, 0.5), pipe.radius, color});
        mesh(Tube{pipe.centre, out, out == Vec3{} ? 0 : fraction - 0.5, pipe.radius, color});
        if (fraction > 0.5 && !is_flat) {
            mesh(Ball{pipe.centre, pipe.radius, color});
            end = pipe.centre + out * (fraction - 0.5);
        }
    } else if (in == out) {
        mesh(Tube{entry, in, fraction, pipe.radius, color});
    } else {
        const Bend elbow{entry, in, out, 0.5, pipe.radius, color, fraction};
        mesh(elbow);
        end = Mesher::ring_of(elbow, fraction).centre;
    }
    if (is_flat) {
        add_flat_ends(pipe, in, out, fraction, color, mesh);
    } else if ((pipe.is_remnant || fraction < 1) && pipe.end_radius > 0) {
        mesh(Ball{end, pipe.end_radius, color});
    }
}

void add_part(const Part& part, const Space& space, const Mesher& mesh) {
    if (const auto* pipe = std::get_if<Pipe>(&part.solid)) {
        add_pipe(*pipe, part.color, space, mesh);
    } else if (const auto* ball = std::get_if<Ball>(&part.solid)) {
        mesh(*ball);
    } else {
        const Assembly assembly = std::get<std::function<Assembly()>>(part.solid)();
        for (const auto& solid : assembly.solids) {
            std::visit(mesh, solid);
        }
    }
}

} // namespace

std::vector<Band> bands_of(const Part& part, double detail) {
    Space space;
    space.magnification = detail;
    Shapes shapes;
    add_part(part, space, {space.camera, detail, shapes, false});
    std::vector<Band> bands;
    std::ranges::transform(shapes, std::back_inserter(bands),
                           [](const Shape& shape) { return std::get<Band>(shape); });
    return bands;
}

void add_mesh(const Part& part, const Space& space, Shapes& shapes) {
    const std::size_t first = shapes.size();
    add_part(part, space, {space.camera, pixels_near(part.centre, space), shapes});
    for (Shape& shape : std::span(shapes).subspan(space.shading.material ? shapes.size() : first)) {
        Color& color =
            std::holds_alternative<Ball>(shape) ? std::get<Ball>(shape).color : std::get<Band>(shape).color;
        color = marked_with(part.material, color);
    }
}

} // namespace seedreel
