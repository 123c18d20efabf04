#include "kinds/pipes/one_round.hpp"

namespace seedreel::pipes {

std::span<const Claim> Round::during(std::int64_t first, std::int64_t end) const {
    const auto done_before = [this](std::int64_t step) {
        return step <= 0 ? 0 : step_ends[static_cast<std::size_t>(std::min(step, steps()) - 1)];
    };
    return std::span(claims).first(done_before(end)).subspan(done_before(first));
}

Round grow_round(const Options& options, Grid& grid, Random random, std::int64_t most_steps) {
    Round round;
    const auto next_cell = [&](const std::vector<Cell>& pipe) {
        const Cell before = pipe[pipe.size() > 1 ? pipe.size() - 2 : 0];
        return std::ssize(pipe) < options.max_length
                   ? grid.next_cell(
                         before, pipe.back(), random, [](Cell) { return true; })
                   : std::nullopt;
    };
    std::vector<std::optional<std::size_t>> growing(static_cast<std::size_t>(options.concurrent));
    while (round.steps() < most_steps) {
        const std::size_t before = round.claims.size();
        for (std::optional<std::size_t>& pipe : growing) {
            std::optional<Cell> cell = pipe ? next_cell(round.pipes[*pipe]) : std::nullopt;
            if (!cell && std::ssize(round.pipes) < options.pipes_per_round &&
                std::ssize(round.claims) < grid.capacity()) {
                pipe = round.pipes.size();
                round.pipes.emplace_back();
                // Even filling a whole grid this way takes only about ln(cells) tries a cell.
                while (!cell || !grid.is_free(*cell)) {
                    cell = grid.random_cell(random);
                }
            }
            if (!cell || !pipe) {
                pipe.reset();
                continue;
            }
            round.claims.push_back(
                {static_cast<int>(*pipe), static_cast<int>(round.pipes[*pipe].size()), *cell});
            round.pipes[*pipe].push_back(*cell);
            grid.set_taken(*cell, true);
        }
        if (round.claims.size() == before) {
            break;
        }
        round.step_ends.push_back(round.claims.size());
    }
    for (const Claim& claim : round.claims) {
        grid.set_taken(claim.cell, false);
    }
    return round;
}

} // namespace seedreel::pipes
