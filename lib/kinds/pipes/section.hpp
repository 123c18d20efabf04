#pragma once

#include "core/base/random.hpp"
#include "draw/geometry/solids.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

/// How far along the cells of each step are, at the growth's present moment.
///
/// A cell's body changes while the tip or the tail crosses it. Its ornament swells just behind the tip, and
/// in an endless picture shrinks just ahead of the tail.
class StepProgress {
public:
    static constexpr std::int64_t forever = INT64_MAX / 4;

    /// `swell_steps` is how long an ornament takes to swell.
    StepProgress(const Growth& growth, double swell_steps)
        : elapsed_(growth.elapsed()), swell_(swell_steps), lag_(ceil_to_int(swell_start + swell_) - 1),
          lifetime_(growth.lifetime().value_or(forever)),
          done_(std::min(floor_to_long(elapsed_), growth.end_step() + lag_)) {}

    /// The steps that have ended.
    [[nodiscard]] std::int64_t done() const { return done_; }
    /// An ornament rests this many steps after its cell's body.
    [[nodiscard]] std::int64_t lag() const { return lag_; }
    [[nodiscard]] std::int64_t lifetime() const { return lifetime_; }

    /// How far the tip and the tail have come through a step's cells, 0 to 1.
    [[nodiscard]] double tip(std::int64_t step) const { return saturate(age(step)); }
    [[nodiscard]] double tail(std::int64_t step) const { return step + lifetime_ == done_ ? tip(done_) : 0; }

    [[nodiscard]] std::int64_t shrinks_from(std::int64_t step) const { return step + lifetime_ - lag_; }
    /// For an ornament that has swollen.
    [[nodiscard]] bool ornament_rests(std::int64_t step) const { return shrinks_from(step) > done_; }

    [[nodiscard]] double swollen(std::int64_t step) const {
        const double until_gone = static_cast<double>(lifetime_ + 1) - age(step);
        return smoothstep((std::min(age(step), until_gone) - swell_start) / swell_);
    }

private:
    /// In steps after its cell was taken.
    static constexpr double swell_start = 0.8;

    [[nodiscard]] double age(std::int64_t step) const { return elapsed_ - static_cast<double>(step); }

    double elapsed_;
    double swell_;
    std::int64_t lag_;
    std::int64_t lifetime_;
    std::int64_t done_;
};

/// No fitting lies further from its cell's centre than this many pipe radii.
inline constexpr double fitting_reach = 3.2;

/// The colours of an ornament.
struct Trim {
    Color body;
    Color bolt;
    Color wheel;
};

/// A flange, a sleeve or a valve for a straight pipe. It swells out of the pipe as `grown` goes to 1.
Assembly fitting_on(const Pipe& pipe, Trim trim, double grown, Random random);

Color pipe_color(const Options& options, const Growth& growth, std::int64_t pipe);

/// How one cell's piece of pipe looks: its body, and any ornament.
class Section {
public:
    Section(const Options& options, const Growth& growth, const Piece& piece);

    /// The body as far as the tip has come, `fraction` of the way through the cell. At 1, it is whole.
    [[nodiscard]] Part grown(double fraction) const;
    /// What is left of it when the tail has come `fraction` of the way.
    [[nodiscard]] Part remnant(double fraction) const;

    /// An ornament is a ball or a fitting. It swells out of the pipe as `swollen` goes to 1.
    [[nodiscard]] bool has_ornament() const { return has_ball() || has_fitting_; }
    [[nodiscard]] Part ornament(double swollen) const;

    /// Its pipe's, from 1.
    [[nodiscard]] std::int64_t id() const { return id_; }
    [[nodiscard]] const Pipe& body() const { return body_; }
    [[nodiscard]] bool has_ball() const { return body_.is_cornered; }
    [[nodiscard]] double ball_radius(double swollen) const;
    /// The radius of the round end of a pipe that has grown so far, or drawn in so far.
    [[nodiscard]] double tip_radius(double fraction) const;
    [[nodiscard]] double tail_radius(double fraction) const;

private:
    [[nodiscard]] Part part_of(decltype(Part::solid) solid) const;

    std::int64_t id_;
    Pipe body_;
    Random random_;
    Color color_;
    Material finish_;
    Trim trim_;
    bool has_fitting_ = false;
    /// A new pipe's first radius, as a share of its own.
    double bud_;
};

} // namespace seedreel::pipes
