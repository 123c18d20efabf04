#pragma once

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

} // namespace seedreel::pipes
