#include "kinds/worms/solid_look.hpp"

#include "kinds/worms/pile.hpp"
#include "kinds/worms/spline.hpp"

namespace seedreel::worms {
namespace {

/// The radius of a usual worm, in the studio's units.
constexpr double usual_radius = 0.25;
/// The distance from the eye to the backdrop, in halves of the view's short side. It gives a view of 35
/// degrees.
constexpr double eye_distance = 3.2;
/// A worm this far outside the view, in the studio's units, may still cast a shadow into it.
constexpr double shadow_reach = 5;

/// The axes of the ground that the worms crawl on, in the studio's space.
struct GroundAxes {
    explicit GroundAxes(Backdrop backdrop)
        : y(backdrop == Backdrop::floor ? Vec3{0, 0, -1} : Vec3{0, 1, 0}), up(cross(x, y)) {}

    [[nodiscard]] Vec3 point(Vec2 at, double height = 0) const { return x * at.x + y * at.y + up * height; }

    Vec3 x{1, 0, 0};
    Vec3 y;
    Vec3 up;
};

/// The camera, and the rectangle of the ground that it can see, in the worms' units.
struct GroundView {
    GroundView(const Options& options, Vec2 pan, const GroundAxes& axes, double scale, Size size)
        : distance(eye_distance * scale / options.zoom) {
        const Vec2 tilt = direction(options.tilt / 360);
        camera.right = axes.x;
        camera.forward = axes.y * tilt.y - axes.up * tilt.x;
        camera.up = cross(camera.right, camera.forward);
        camera.eye = axes.point(pan * scale) - camera.forward * distance;
        camera.focal_length = eye_distance * size.short_side() / 2;
        camera.centre = to_vector(size) * 0.5;
        camera.near = 0.1 * distance;
        camera.clips = true;
        // In a very tall frame the ground would reach the horizon, so it ends at this depth.
        const double deepest = 4 * distance;
        for (const Vec2 corner :
             {Vec2(), to_vector({size.width, 0}), to_vector({0, size.height}), to_vector(size)}) {
            const Vec3 ray = camera.ray_through(corner);
            const double height = dot(camera.eye, axes.up);
            const double depth = height / std::max(-dot(ray, axes.up), height / deepest);
            const Vec3 point = camera.eye + ray * depth;
            const Vec2 at = Vec2{dot(point, axes.x), dot(point, axes.y)} * (1 / scale);
            low = {std::min(low.x, at.x), std::min(low.y, at.y)};
            high = {std::max(high.x, at.x), std::max(high.y, at.y)};
            camera.far = std::max(camera.far, depth + 2 * shadow_reach);
        }
        low = low - Vec2{1, 1} * (shadow_reach / scale);
        high = high + Vec2{1, 1} * (shadow_reach / scale);
    }

    double distance;
    Camera camera;
    Vec2 low{HUGE_VAL, HUGE_VAL};
    Vec2 high{-HUGE_VAL, -HUGE_VAL};
};

/// The surface of one worm. Places along it run from 0 at the head to 1 at the tail.
class BodySurface {
public:
    /// `pixels` is the size of one of the worms' units in the frame.
    BodySurface(const Body& body, const std::vector<double>& heights, const GroundAxes& axes, double scale,
                int ribs, double pixels)
        : body_(body), heights_(heights), axes_(axes), scale_(scale), ribs_(ribs) {
        // Ribs only a few pixels apart would flicker, so they fade out.
        const double spacing = ribs > 0 ? body.length / ribs : 0;
        rib_depth_ = saturate((spacing * pixels - 3) / 4) * std::min(0.05, 0.04 * spacing / body.thickness);
    }

    [[nodiscard]] Vec3 axis_at(double t) const {
        return axes_.point(spline_at(body_.joints, t * static_cast<double>(body_.joints.size() - 1)),
                           spline_at(heights_, t * static_cast<double>(heights_.size() - 1))) *
               scale_;
    }

    [[nodiscard]] double plain_radius_at(double t) const {
        return scale_ * body_.half_width(t * static_cast<double>(body_.joints.size() - 1));
    }

    /// Returns the rings of the whole body, in pieces of about the length that one capsule can stand in for.
    [[nodiscard]] std::vector<Assembly> pieces(Color color) const {
        int steps = ceil_to_int(std::clamp(body_.length / (0.8 * body_.thickness), 6.0, 1024.0));
        if (rib_depth_ > 0) {
            steps = ribs_ * std::max((steps + ribs_ - 1) / ribs_, 2);
        }
        const int steps_per_piece =
            std::max(round_to_int(std::min(2.4 * body_.thickness / body_.length, 0.34) * steps), 1);
        std::vector<Assembly> made;
        for (int first = 0; first < steps; first += steps_per_piece) {
            const int last = std::min(first + steps_per_piece, steps);
            Sweep sweep{{}, body_.thickness * scale_, color};
            for (int step = first; step < last; ++step) {
                add_rings(step, steps, sweep.rings);
            }
            const double from = static_cast<double>(first) / steps;
            const double to = static_cast<double>(last) / steps;
            sweep.rings.push_back(ring_at(to));
            made.push_back({{std::move(sweep)}, {rod_between(from, to)}});
        }
        return made;
    }

private:
    [[nodiscard]] double radius_at(double t) const {
        return plain_radius_at(t) * (1 - rib_depth_ * (1 + direction(t * ribs_).y));
    }

    [[nodiscard]] Ring ring_at(double t) const {
        constexpr double nudge = 1e-5;
        const double before = std::max(t - nudge, 0.0);
        const double after = std::min(t + nudge, 1.0);
        const Vec3 step = axis_at(after) - axis_at(before);
        const Vec3 side = normalized(cross(axes_.up, step));
        return {axis_at(t), side, cross(normalized(step), side), radius_at(t),
                normalized(Vec2{length(step), radius_at(before) - radius_at(after)})};
    }

    /// Adds the rings from the start of a step up to its end. The radius changes as a square root near a tip,
    /// so the first and last steps get more.
    void add_rings(int step, int steps, std::vector<Ring>& rings) const {
        const int count = step == 0 || step + 1 == steps ? 5 : 1;
        for (int i = 0; i < count; ++i) {
            const double share = static_cast<double>(i) / count;
            rings.push_back(
                ring_at((step + (step == 0 ? share * share : 1 - (1 - share) * (1 - share))) / steps));
        }
    }

    /// Returns a capsule that lies about within a piece. It stops short of a tip, so that the tip does not
    /// lie in its own shadow.
    [[nodiscard]] Rod rod_between(double from, double to) const {
        const double margin = std::min(body_.thickness / body_.length, 0.5);
        from = std::clamp(from, margin, 1 - margin);
        to = std::clamp(to, margin, 1 - margin);
        return {axis_at(from), axis_at(to), 0.96 * plain_radius_at((from + to) / 2)};
    }

    const Body& body_;
    const std::vector<double>& heights_;
    const GroundAxes& axes_;
    double scale_;
    int ribs_;
    /// Half the depth of the grooves between ribs, as a share of the radius.
    double rib_depth_ = 0;
};

Assembly shifted(Assembly piece, Vec3 shift) {
    for (Ring& ring : std::get<Sweep>(piece.solids.front()).rings) {
        ring.centre = ring.centre + shift;
    }
    Rod& rod = piece.outline.front();
    rod = {rod.from + shift, rod.to + shift, rod.radius};
    return piece;
}

/// Returns the shifts by whole periods that bring a point into the view.
std::vector<Vec2> shifts_into(const GroundView& view, Vec2 point, Vec2 period) {
    std::vector<Vec2> shifts;
    for (int row = ceil_to_int((view.low.y - point.y) / period.y); point.y + row * period.y <= view.high.y;
         ++row) {
        for (int column = ceil_to_int((view.low.x - point.x) / period.x);
             point.x + column * period.x <= view.high.x; ++column) {
            shifts.push_back({column * period.x, row * period.y});
        }
    }
    return shifts;
}

} // namespace

SolidUnits::SolidUnits(const Traits& peak, const Settings& settings)
    : view(settings.half_view() * 2),
      scale(std::clamp(usual_radius / (peak.thickness * peak.scale), 2.0, 200.0)) {}

Geometry describe_solid_worms(std::span<const Body> bodies, const std::function<Color(std::size_t)>& color_of,
                              const Options& options, const SolidUnits& units, Size size) {
    const GroundAxes axes(options.studio.backdrop);
    const bool wraps = options.edges == Edges::wrap;
    // The lighting uses single precision, which is too coarse far from the origin. A world that wraps looks
    // the same after each whole view, so the camera stays over the copy at the origin.
    const Vec2 pan =
        wraps ? Vec2{std::remainder(options.pan.x, units.view.x), std::remainder(options.pan.y, units.view.y)}
              : options.pan;
    const GroundView view(options, pan, axes, units.scale, size);
    // A world that does not wrap is given a period that no body can span.
    const double longest = std::ranges::max_element(bodies, {}, &Body::length)->length;
    const Vec2 period = wraps ? units.view : units.view * 2 + Vec2{2, 2} * longest;
    const auto heights = resting_heights(bodies, period);

    Geometry geometry;
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const Color color = color_of(index);
        const BodySurface surface(bodies[index], heights[index], axes, units.scale, options.rings,
                                  options.zoom * size.short_side() / 2);
        const auto pieces = std::make_shared<const std::vector<Assembly>>(surface.pieces(color));
        for (const Assembly& piece : *pieces) {
            const std::vector<Ring>& rings = std::get<Sweep>(piece.solids.front()).rings;
            const Vec3 centre = mix(rings.front().centre, rings.back().centre, 0.5);
            const double reach =
                length(rings.back().centre - centre) + 2 * bodies[index].thickness * units.scale;
            const Vec2 on_ground = Vec2{dot(centre, axes.x), dot(centre, axes.y)} * (1 / units.scale);
            for (const Vec2 copy : wraps ? shifts_into(view, on_ground, period) : std::vector<Vec2>(1)) {
                const Vec3 shift = axes.point(copy * units.scale);
                if (view.camera.depth_of(centre + shift) + reach < view.camera.far) {
                    geometry.dynamic_objects.parts.push_back(
                        {[pieces, &piece, shift] { return shifted(piece, shift); },
                         static_cast<std::int64_t>(index) + 1, color, centre + shift, reach, INT64_MAX,
                         options.studio.finish_of(options.colors.from, index)});
                }
            }
        }
    }
    geometry.subject_distance = view.distance - 3 * usual_radius;
    geometry.space = {view.camera,
                      true,
                      view.camera.focal_length / view.distance,
                      {options.studio.common_finish()},
                      options.studio.studio(usual_radius, 0)};
    return geometry;
}

} // namespace seedreel::worms
