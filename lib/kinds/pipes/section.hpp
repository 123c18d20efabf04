#pragma once

#include "core/base/random.hpp"
#include "draw/geometry/solids.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

/// Says how far the cells that were taken in each step have grown or shrunk, at the growth's current moment.
class StepProgress {
public:
    static constexpr std::int64_t forever = INT64_MAX / 4;

    /// `swell_steps` is how many steps a ball or a fitting takes to swell.
    StepProgress(const Growth& growth, double swell_steps)
        : elapsed_(growth.elapsed()), swell_(swell_steps), lag_(ceil_to_int(swell_start + swell_) - 1),
          lifetime_(growth.lifetime().value_or(forever)),
          done_(std::min(floor_to_long(elapsed_), growth.end_step() + lag_)) {}

    /// Returns the number of steps that have ended.
    [[nodiscard]] std::int64_t done() const { return done_; }
    /// Returns how many steps after its cell's body an ornament becomes static.
    [[nodiscard]] std::int64_t lag() const { return lag_; }
    [[nodiscard]] std::int64_t lifetime() const { return lifetime_; }

    /// `tip` and `tail` return how far a pipe's tip and tail have come through the cells that were taken in
    /// `step`, from 0 to 1.
    [[nodiscard]] double tip(std::int64_t step) const { return saturate(age(step)); }
    [[nodiscard]] double tail(std::int64_t step) const { return step + lifetime_ == done_ ? tip(done_) : 0; }

    [[nodiscard]] std::int64_t shrinks_from(std::int64_t step) const { return step + lifetime_ - lag_; }
    /// Returns whether the ornaments of `step` have yet to start shrinking, and so are static. They must have
    /// finished swelling.
    [[nodiscard]] bool is_ornament_static(std::int64_t step) const { return shrinks_from(step) > done_; }

    [[nodiscard]] double swollen(std::int64_t step) const {
        const double until_gone = static_cast<double>(lifetime_ + 1) - age(step);
        return smoothstep((std::min(age(step), until_gone) - swell_start) / swell_);
    }

private:
    /// An ornament starts to swell this many steps after its cell was taken.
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

/// Returns a randomly chosen flange, sleeve or valve for a straight pipe. It swells out of the pipe as
/// `grown` goes to 1.
Assembly fitting_on(const Pipe& pipe, Trim trim, double grown, Random random);

Color pipe_color(const Options& options, const Growth& growth, std::int64_t pipe);

/// How one cell's piece of pipe looks: its body, and any ornament.
class Section {
public:
    Section(const Options& options, const Growth& growth, const Piece& piece);

    /// Returns the pipe's body up to its tip, which is `fraction` of the way through the cell. At 1, the body
    /// is whole.
    [[nodiscard]] Part grown(double fraction) const;
    /// Returns what is left of the pipe's body when its tail has come `fraction` of the way through the cell.
    [[nodiscard]] Part remnant(double fraction) const;

    /// An ornament is a ball or a fitting. It swells out of the pipe as `swollen` goes to 1.
    [[nodiscard]] bool has_ornament() const { return has_ball() || has_fitting_; }
    [[nodiscard]] Part ornament(double swollen) const;

    /// Returns the object id of the pipe that this section belongs to. Ids start at 1.
    [[nodiscard]] std::int64_t id() const { return id_; }
    [[nodiscard]] const Pipe& body() const { return body_; }
    [[nodiscard]] bool has_ball() const { return has_ball_; }
    [[nodiscard]] double ball_radius(double swollen) const;
    /// `tip_radius` and `tail_radius` return the radius of a pipe's round end, in cells, when that end is
    /// `fraction` of the way through the cell.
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
    bool has_ball_ = false;
    bool has_fitting_ = false;
    /// The radius that a new pipe starts with, as a fraction of its full radius.
    double bud_;
};

} // namespace seedreel::pipes
