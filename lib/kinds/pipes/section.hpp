#pragma once

#include "kinds/pipes/fittings.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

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
