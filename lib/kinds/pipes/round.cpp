#include "kinds/pipes/round.hpp"

namespace seedreel::pipes {

std::span<const Growth> Round::during(std::int64_t first, std::int64_t end) const {
    const auto done_before = [this](std::int64_t step) {
        return step <= 0 ? 0 : step_ends[static_cast<std::size_t>(std::min(step, steps()) - 1)];
    };
    return std::span(growth).first(done_before(end)).subspan(done_before(first));
}

Grower::Grower(const Options& options, Cell grid)
    : options_(options), grid_(grid), taken_(offset({0, 0, grid[2]})) {}

std::size_t Grower::offset(Cell cell) const {
    const int index = (cell[2] * grid_[1] + cell[1]) * grid_[0] + cell[0];
    return static_cast<std::size_t>(index);
}

bool Grower::is_free(Cell cell) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (cell[axis] < 0 || cell[axis] >= grid_[axis]) {
            return false;
        }
    }
    return !taken_[offset(cell)];
}

/// There must be one. Even filling a whole grid this way takes only about ln(cells) tries a cell.
Cell Grower::free_cell(Random& random) const {
    while (true) {
        const Cell cell{random.below(grid_[0]), random.below(grid_[1]), random.below(grid_[2])};
        if (is_free(cell)) {
            return cell;
        }
    }
}

std::optional<Cell> Grower::next_cell(const std::vector<Cell>& pipe, Random& random) const {
    if (std::ssize(pipe) >= options_.max_length) {
        return std::nullopt;
    }
    const Cell tip = pipe.back();
    std::optional<Cell> straight;
    std::array<Cell, 6> turns{};
    std::size_t count = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const int step : {-1, 1}) {
            Cell cell = tip;
            cell[axis] += step;
            if (!is_free(cell)) {
                continue;
            }
            if (pipe.size() > 1 && tip[axis] - pipe[pipe.size() - 2][axis] == step) {
                straight = cell;
            } else {
                turns[count++] = cell;
            }
        }
    }
    const double pick =
        random.unit() * (static_cast<double>(count) + (straight ? options_.straight_weight : 0));
    return pick < static_cast<double>(count) ? turns[static_cast<std::size_t>(pick)] : straight;
}

Round Grower::grow(Random random, std::int64_t most_steps) {
    Round round;
    std::vector<std::optional<std::size_t>> growing(static_cast<std::size_t>(options_.concurrent));
    while (round.steps() < most_steps) {
        const std::size_t before = round.growth.size();
        for (std::optional<std::size_t>& pipe : growing) {
            std::optional<Cell> cell = pipe ? next_cell(round.pipes[*pipe], random) : std::nullopt;
            if (!cell && std::ssize(round.pipes) < options_.pipes_per_round &&
                round.growth.size() < taken_.size()) {
                pipe = round.pipes.size();
                round.pipes.emplace_back();
                cell = free_cell(random);
            }
            if (!cell || !pipe) {
                pipe.reset();
                continue;
            }
            round.growth.push_back(
                {static_cast<int>(*pipe), static_cast<int>(round.pipes[*pipe].size()), *cell});
            round.pipes[*pipe].push_back(*cell);
            taken_[offset(*cell)] = true;
        }
        if (round.growth.size() == before) {
            break;
        }
        round.step_ends.push_back(round.growth.size());
    }
    for (const Growth& growth : round.growth) {
        taken_[offset(growth.cell)] = false;
    }
    return round;
}

} // namespace seedreel::pipes
