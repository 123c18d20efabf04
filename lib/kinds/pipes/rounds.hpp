#pragma once

#include "kinds/pipes/grid.hpp"
#include "kinds/pipes/growth.hpp"

#include <span>

namespace seedreel::pipes {

/// One cell being taken.
struct Claim {
    int pipe;
    /// Its place in the pipe.
    int index;
    Cell cell;
};

/// All that grows between two clearings, worked out ahead of being shown.
struct Round {
    /// In order of birth.
    std::vector<std::vector<Cell>> pipes;
    /// In order of time. Each growing pipe takes one cell a step.
    std::vector<Claim> claims;
    /// For each step, how much of `claims` is done by its end.
    std::vector<std::size_t> step_ends;

    [[nodiscard]] std::int64_t steps() const { return std::ssize(step_ends); }
    /// The claims of the steps from `first` up to `end`, either of which may be outside the round.
    [[nodiscard]] std::span<const Claim> during(std::int64_t first, std::int64_t end) const;
};

/// Grows pipes until the round's last has ended, or for `most_steps`. It leaves the grid as it was.
Round grow_round(const Options& options, Grid& grid, Random random, std::int64_t most_steps);

/// Growth in rounds: the grid fills, holds, is cleared, and fills again.
///
/// Rounds are laid out along a clock. With a steady speed that clock counts steps, and with a keyframed one,
/// seconds, so that a hold lasts as long at any speed.
class Rounds final : public Growth {
public:
    Rounds(const Options& options, const Settings& settings);

    void seek(const Fraction& time) override;

    [[nodiscard]] std::int64_t round_number() const override { return number_; }
    [[nodiscard]] double elapsed() const override;
    [[nodiscard]] std::int64_t end_step() const override { return round_.steps(); }
    [[nodiscard]] std::optional<std::int64_t> lifetime() const override { return std::nullopt; }
    [[nodiscard]] std::vector<Piece> taken_in(std::int64_t step) const override;
    [[nodiscard]] double cleared() const override;
    [[nodiscard]] Random stream(Stream use) const override;
    [[nodiscard]] std::uint64_t hash() const override;

private:
    [[nodiscard]] double clock_at(const Fraction& time) const;
    /// These convert between steps and a span of the clock that begins at `start`.
    [[nodiscard]] double steps_in(double start, double span) const;
    [[nodiscard]] double span_of(double start, double steps) const;

    /// Begins a round that takes as long as it needs, or as a loop leaves it.
    void begin_natural(std::int64_t number, double start);
    /// Grows as much as fits the present round's start and end.
    void grow_to_fit();

    Options options_;
    Grid grid_;
    Random random_;
    Speed speed_;
    /// With `round_time`, the exact length of each round.
    std::optional<Fraction> round_time_;
    /// On the clock, as are the rest. The pause is the hold and the transition, and `loop_end_` is 0 with no
    /// loop.
    double pause_;
    double transition_;
    double loop_end_;

    std::int64_t number_ = -1;
    Round round_;
    double start_ = 0;
    double end_ = 0;
    double now_ = 0;
};

} // namespace seedreel::pipes
