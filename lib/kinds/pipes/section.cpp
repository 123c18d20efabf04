#include "kinds/pipes/section.hpp"

namespace seedreel::pipes {

Color pipe_color(const Options& options, const Growth& growth, std::int64_t pipe) {
    Random random = growth.stream(Stream::colors);
    // Any palette of up to ten colours divides this, so each is as likely to come first.
    const int first = random.below(5040);
    return pick(options.colors, static_cast<std::size_t>(first + pipe), random.fork(pipe));
}

Section::Section(const Options& options, const Growth& growth, const Piece& piece,
                 std::shared_ptr<const Shot> shot)
    : shot_(std::move(shot)), id_(piece.pipe + 1), centre_(to_vector(piece.cell)), in_(piece.in),
      out_(piece.out), radius_(options.radius),
      // The studio lights each pixel by its own normal, so only an outline shows the faces.
      fineness_(options.lighting == Lighting::studio ? 0.7 : 1),
      random_(growth.stream(Stream::details).fork(piece.pipe).fork(piece.index)),
      color_(pipe_color(options, growth, piece.pipe)), trim_{options.bolt_color, options.valve_color} {
    const bool is_end = in_ == Vec3{} || out_ == Vec3{};
    const bool wants_ball =
        random_.chance(0.3) ? options.joints != Joints::elbow : options.joints == Joints::ball;
    has_ball_ = is_end || (in_ != out_ && wants_ball);
    has_fitting_ = random_.chance(options.fittings) && !is_end && in_ == out_;
    ornament_color_ = resolve(has_ball_ ? options.joint_color : options.fitting_color, color_);
}

double Section::pixels_at(Vec3 centre) const {
    const Camera& camera = shot_->camera;
    return fineness_ * shot_->cell_pixels.value_or(camera.focal_length /
                                                   std::max(length(centre - camera.eye) - 0.7, 0.5));
}

Mesher Section::mesher(Shapes& shapes, double pixels, Color color) const {
    return {shapes, pixels, color, shot_->camera.clips ? &shot_->camera : nullptr};
}

Vec3 Section::add_tubes(Vec3 in, Vec3 out, double fraction, Shapes& shapes) const {
    const double pixels = pixels_at(centre_);
    const Mesher own = mesher(shapes, pixels, color_);
    const Vec3 entry = centre_ - in * 0.5;
    // A neighbour that is cut more or less finely would leave a crack, which a short overlap closes.
    constexpr double overlap = 0.06;
    if (const double other = pixels_at(centre_ - in);
        fraction >= overlap &&
        Mesher::pieces_in_quarter(radius_, other) != Mesher::pieces_in_quarter(radius_, pixels)) {
        mesher(shapes, std::min(pixels, other), color_).tube(entry - in * overlap, in, 2 * overlap, radius_);
    }
    if (has_ball_) {
        own.tube(entry, in, in == Vec3{} ? 0 : std::min(fraction, 0.5), radius_);
        own.tube(centre_, out, out == Vec3{} ? 0 : fraction - 0.5, radius_);
        if (fraction > 0.5) {
            own.ball(centre_, radius_);
            return centre_ + out * (fraction - 0.5);
        }
    } else if (in == out) {
        own.tube(entry, in, fraction, radius_);
    } else {
        return own.bend(entry, in, out, 0.5, radius_, fraction);
    }
    return entry + in * fraction;
}

double Section::ball_radius(double swollen) const {
    return mix(radius_, std::clamp(0.5, 1.06 * radius_, 1.42 * radius_), swollen);
}

double Section::tip_radius(double fraction) const {
    // A new pipe buds from a smaller ball.
    return radius_ * (in_ == Vec3{} ? std::min(0.25 + 1.5 * fraction, 1.0) : 1);
}

double Section::tail_radius(double fraction) const {
    // The last of a pipe shrinks to nothing.
    return radius_ * (out_ == Vec3{} ? std::min(2 * (1 - fraction), 1.0) : 1);
}

Vec3 Section::point_at(double fraction) const {
    if (has_ball_ || in_ == out_) {
        return centre_ + (fraction < 0.5 ? in_ : out_) * (fraction - 0.5);
    }
    const Vec2 angle = direction(fraction / 4);
    return centre_ + (in_ * (angle.y - 1) + out_ * (1 - angle.x)) * 0.5;
}

void Section::add_occluders(double from, double to, double swollen, std::vector<Occluder>& occluders) const {
    const double radius = std::min(tip_radius(to), tail_radius(from));
    const int chords = in_ == out_ ? 1 : (has_ball_ ? 2 : 3);
    for (int chord = 0; chord < chords && radius > 0; ++chord) {
        const double start = std::max(static_cast<double>(chord) / chords, from);
        if (const double end = std::min((chord + 1.0) / chords, to); start < end) {
            occluders.push_back({point_at(start), point_at(end), radius, color_, id_});
        }
    }
    if (swollen <= 0 || !has_ornament()) {
        return;
    }
    if (has_ball_) {
        occluders.push_back({centre_, centre_, ball_radius(swollen), color_, id_});
    } else {
        add_fitting_occluders({centre_, centre_, radius_, color_, id_}, in_, swollen, random_, occluders);
    }
}

void Section::add_grown(double fraction, Shapes& shapes) const {
    const Vec3 tip = add_tubes(in_, out_, fraction, shapes);
    if (fraction < 1) {

        mesher(shapes, pixels_at(centre_), color_).ball(tip, tip_radius(fraction));
    }
}

void Section::add_remnant(double fraction, Shapes& shapes) const {
    // It is a pipe that grows the other way.
    const double left = 1 - fraction;
    const Vec3 tail = add_tubes(out_ * -1, in_ * -1, left, shapes);
    mesher(shapes, pixels_at(centre_), color_).ball(tail, tail_radius(fraction));
}

void Section::add_ornament(double swollen, Shapes& shapes) const {
    // It takes its own colour as it swells.
    const Mesher own =
        mesher(shapes, pixels_at(centre_), mix_in_oklab(color_, ornament_color_, saturate(4 * swollen)));
    if (has_ball_) {
        own.ball(centre_, ball_radius(swollen));
    } else {
        add_fitting(own, trim_, centre_, in_, radius_, swollen, random_);
    }
}

} // namespace seedreel::pipes
