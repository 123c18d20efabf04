#include "kinds/pipes/section.hpp"

namespace seedreel::pipes {

namespace {

/// Returns the index at which a pipe picks from the palette. Successive pipes take successive colours, from a
/// random start.
std::size_t deal_of(Random& colors, std::int64_t pipe) {
    // 5040 is a multiple of every palette size up to ten, so each colour is equally likely to come first.
    return static_cast<std::size_t>(colors.below(5040) + pipe);
}

Material pipe_finish(const Options& options, const Growth& growth, std::int64_t pipe) {
    Random random = growth.stream(Stream::colors);
    return options.studio.finish_of(options.colors.from, deal_of(random, pipe));
}

} // namespace

Color pipe_color(const Options& options, const Growth& growth, std::int64_t pipe) {
    Random random = growth.stream(Stream::colors);
    const std::size_t deal = deal_of(random, pipe);
    return pick(options.colors, deal, random.fork(pipe));
}

Section::Section(const Options& options, const Growth& growth, const Piece& piece)
    : id_(piece.pipe + 1), body_{to_vector(piece.cell), piece.in, piece.out, options.radius},
      random_(growth.stream(Stream::details).fork(piece.pipe).fork(piece.index)),
      color_(pipe_color(options, growth, piece.pipe)), finish_(pipe_finish(options, growth, piece.pipe)),
      bud_(options.transition == Transition::retract && options.cycle == Cycle::rounds ? 0 : 0.25) {
    const bool is_end = piece.in == Vec3{} || piece.out == Vec3{};
    const bool wants_ball =
        random_.chance(0.3) ? options.joints != Joints::elbow : options.joints == Joints::ball;
    body_.is_cornered = is_end || (piece.in != piece.out && wants_ball);
    body_.has_flat_ends = options.ends == Ends::flat;
    has_ball_ = body_.is_cornered && (!is_end || options.ends == Ends::ball);
    has_fitting_ = random_.chance(options.fittings) && !is_end && piece.in == piece.out;
    trim_ = {resolve(has_ball() ? options.joint_color : options.fitting_color, color_), options.bolt_color,
             options.valve_color};
}

double Section::ball_radius(double swollen) const {
    return mix(body_.radius, std::clamp(0.5, 1.06 * body_.radius, 1.42 * body_.radius), swollen);
}

double Section::tip_radius(double fraction) const {
    // A new pipe starts as a smaller ball. If the transition retracts pipes to nothing, it starts from
    // nothing.
    return body_.radius * (body_.in == Vec3{} ? std::min(bud_ + (2 - 2 * bud_) * fraction, 1.0) : 1);
}

double Section::tail_radius(double fraction) const {
    // In a pipe's last cell, the tail shrinks to nothing.
    return body_.radius * (body_.out == Vec3{} ? std::min(2 * (1 - fraction), 1.0) : 1);
}

Part Section::part_of(decltype(Part::solid) solid) const {
    return {std::move(solid),
            id_,
            color_,
            body_.centre,
            std::max(0.6 + body_.radius, fitting_reach * body_.radius),
            INT64_MAX,
            finish_};
}

Part Section::grown(double fraction) const {
    Pipe pipe = body_;
    pipe.fraction = fraction;
    pipe.end_radius = tip_radius(fraction);
    return part_of(pipe);
}

Part Section::remnant(double fraction) const {
    Pipe pipe = body_;
    pipe.is_remnant = true;
    pipe.fraction = fraction;
    pipe.end_radius = tail_radius(fraction);
    return part_of(pipe);
}

Part Section::ornament(double swollen) const {
    // The ornament changes from the pipe's colour to its final colour as it swells.
    Trim trim = trim_;
    trim.body = mix_in_oklab(color_, trim_.body, saturate(4 * swollen));
    if (has_ball()) {
        return part_of(Ball{body_.centre, ball_radius(swollen), trim.body});
    }
    return part_of(
        [pipe = body_, trim, swollen, random = random_] { return fitting_on(pipe, trim, swollen, random); });
}

namespace {

Assembly flange(const Pipe& pipe, Trim trim, double grown) {
    const Vec3 along = pipe.in;
    const double radius = pipe.radius;
    const double outer = radius * mix(0.9, 1.62, grown);
    Assembly made{{}, {{pipe.centre, pipe.centre, radius * mix(0.9, 1.5, grown)}}};
    for (const double side : {-1.0, 1.0}) {
        made.solids.emplace_back(
            Collar{pipe.centre + along * (side * 0.19 * radius), along, 0.17 * radius, outer, trim.body});
        for (int bolt = 0; bolt < 6; ++bolt) {
            const Vec2 angle = direction(bolt / 6.0);
            const Vec3 outward = square_to(along) * angle.x + cross(along, square_to(along)) * angle.y;
            made.solids.emplace_back(
                Ball{pipe.centre + along * (side * 0.37 * radius) + outward * (0.8 * outer), 0.14 * radius,
                     trim.bolt});
        }
    }
    return made;
}

Assembly sleeve(const Pipe& pipe, Trim trim, double grown) {
    const double outer = pipe.radius * mix(0.9, 1.24, grown);
    return {{Collar{pipe.centre, pipe.in, std::min(1.1 * pipe.radius, 0.3), outer, trim.body}},
            {{pipe.centre, pipe.centre, outer}}};
}

/// Returns a valve with a hand wheel, whose stem points along `up`. It swells to full size as `grown` goes to
/// 1.
Assembly valve(const Pipe& pipe, Trim trim, double grown, Vec3 up) {
    const Vec3 centre = pipe.centre;
    const double size = pipe.radius * mix(0.3, 1.0, grown);
    const Vec3 stem = up * (2.5 * size);
    const Vec3 hub = centre + stem;
    Assembly made{{Ball{centre, pipe.radius * mix(0.9, 1.3, grown), trim.body},
                   Collar{centre + up * (1.25 * size), up, 0.35 * size, 0.58 * size, trim.body},
                   Tube{centre, up, 2.5 * size, 0.2 * size, trim.bolt}, Ball{hub, 0.3 * size, trim.bolt}},
                  {{centre, centre, pipe.radius * mix(0.9, 1.24, grown)}, {centre, hub, 0.25 * size}}};
    const double rim = 1.25 * size;
    Vec3 spoke = pipe.in;
    for (int quarter = 0; quarter < 4; ++quarter, spoke = cross(up, spoke)) {
        made.solids.emplace_back(Tube{hub, spoke, rim, 0.12 * size, trim.wheel});
        made.solids.emplace_back(
            Bend{hub + spoke * rim, cross(up, spoke), spoke * -1, rim, 0.2 * size, trim.wheel});
    }
    // The wheel casts the shadow of a hexagon.
    const auto corner = [&](int sixth) {
        const Vec2 angle = direction(sixth / 6.0);
        return centre + (stem + (pipe.in * angle.x + cross(up, pipe.in) * angle.y) * (1.3 * size));
    };
    for (int sixth = 0; sixth < 6; ++sixth) {
        made.outline.push_back({corner(sixth), corner(sixth + 1), 0.2 * size});
    }
    return made;
}

} // namespace

Assembly fitting_on(const Pipe& pipe, Trim trim, double grown, Random random) {
    const double pick = random.unit();
    Vec3 up = square_to(pipe.in);
    for (int turns = random.below(4); turns > 0; --turns) {
        up = cross(pipe.in, up);
    }
    if (pick < 0.4) {
        return flange(pipe, trim, grown);
    }
    return pick < 0.75 ? sleeve(pipe, trim, grown) : valve(pipe, trim, grown, up);
}

} // namespace seedreel::pipes
