#pragma once

#include "kinds/pipes/options.hpp"

#include <span>

namespace seedreel::pipes {

/// One cell being taken.
struct Growth {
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
    std::vector<Growth> growth;
    /// For each step, how much of `growth` is done by its end.
    std::vector<std::size_t> step_ends;

    [[nodiscard]] std::int64_t steps() const { return std::ssize(step_ends); }
    /// The growth of the steps from `first` up to `end`, either of which may be outside the round.
    [[nodiscard]] std::span<const Growth> during(std::int64_t first, std::int64_t end) const;
};

/// The rules of growth on a walled grid.
class Grower {
public:
    Grower(const Options& options, Cell grid);

    /// Stops after `most_steps` if the round has not ended by then.
    Round grow(Random random, std::int64_t most_steps);

private:
    [[nodiscard]] bool is_free(Cell cell) const;
    [[nodiscard]] std::size_t offset(Cell cell) const;
    [[nodiscard]] Cell free_cell(Random& random) const;
    [[nodiscard]] std::optional<Cell> next_cell(const std::vector<Cell>& pipe, Random& random) const;

    Options options_;
    Cell grid_;
    /// All false between rounds.
    std::vector<bool> taken_;
};

} // namespace seedreel::pipes
