#pragma once

#include "kinds/pipes/grid.hpp"
#include "kinds/pipes/growth.hpp"

#include <span>

namespace seedreel::pipes {

/// A record that a pipe took one cell.
struct Claim {
    int pipe;
    /// The cell's index along its pipe.
    int index;
    Cell cell;
};

/// All the pipes that grow between two clearings of the grid. They are computed before the round is shown.
struct Round {
    /// The cells of each pipe, with the pipes in order of birth.
    std::vector<std::vector<Cell>> pipes;
    /// Every cell that is taken in the round, in order of time. Each growing pipe takes one cell a step.
    std::vector<Claim> claims;
    /// For each step, the number of `claims` that have been made by its end.
    std::vector<std::size_t> step_ends;

    [[nodiscard]] std::int64_t steps() const { return std::ssize(step_ends); }
    /// Returns the claims of the steps from `first` up to `end`, either of which may be outside the round.
    [[nodiscard]] std::span<const Claim> during(std::int64_t first, std::int64_t end) const;
};

/// Grows a round's pipes until the last one has ended, or for at most `most_steps` steps. It leaves the grid
/// as it was.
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
    /// Returns how many steps of growth fit in a span of the clock that begins at `start`.
    [[nodiscard]] double steps_in(double start, double span) const;
    /// Returns the span of the clock that `steps` steps of growth take, beginning at `start`.
    [[nodiscard]] double span_of(double start, double steps) const;

    /// Begins round `number` at clock time `start`. The round lasts as long as its pipes need, unless it must
    /// be adjusted to meet the end of a loop.
    void begin_natural(std::int64_t number, double start);
    /// Grows the current round for as many steps as fit between its start and its final pause.
    void grow_to_fit();

    Options options_;
    Grid grid_;
    Random random_;
    Speed speed_;
    /// The exact length of each round in seconds, if the key `round_time` is set.
    std::optional<Fraction> round_time_;
    /// The length of the hold plus the transition. This and the times below are in the units of `clock_at`.
    double pause_;
    double transition_;
    /// The clock time at which the loop ends, or 0 if the scene does not loop.
    double loop_end_;

    std::int64_t number_ = -1;
    Round round_;
    double start_ = 0;
    double end_ = 0;
    double now_ = 0;
};

} // namespace seedreel::pipes
