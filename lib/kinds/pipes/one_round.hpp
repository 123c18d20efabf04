#pragma once

#include "kinds/pipes/grid.hpp"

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

} // namespace seedreel::pipes
