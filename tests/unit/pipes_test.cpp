#include "kinds/pipes/schedule.hpp"

#include <gtest/gtest.h>

#include <set>

namespace seedreel::pipes {
namespace {

std::vector<Cell> neighbours(Cell cell, Cell grid) {
    std::vector<Cell> found;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const int step : {-1, 1}) {
            Cell next = cell;
            next[axis] += step;
            if (next[axis] >= 0 && next[axis] < grid[axis]) {
                found.push_back(next);
            }
        }
    }
    return found;
}

bool is_inside(Cell cell, Cell grid) {
    return std::ranges::min(cell) >= 0 && cell[0] < grid[0] && cell[1] < grid[1] && cell[2] < grid[2];
}

void expect_lawful(const Round& round, const Options& options, Cell grid) {
    std::set<Cell> taken;
    for (std::int64_t step = 0; step < round.steps(); ++step) {
        EXPECT_LE(std::ssize(round.during(step, step + 1)), options.concurrent);
        for (const Growth& growth : round.during(step, step + 1)) {
            const auto& pipe = round.pipes[static_cast<std::size_t>(growth.pipe)];
            const auto index = static_cast<std::size_t>(growth.index);
            ASSERT_TRUE(is_inside(growth.cell, grid) && pipe[index] == growth.cell);
            ASSERT_TRUE(taken.insert(growth.cell).second) << "two pipes share a cell";
            ASSERT_TRUE(index == 0 || length(to_vector(growth.cell) - to_vector(pipe[index - 1])) == 1)
                << "a cell was skipped";
        }
        for (const Growth& growth : round.during(step - 1, step)) {
            const auto& pipe = round.pipes[static_cast<std::size_t>(growth.pipe)];
            const bool has_room = std::ranges::any_of(neighbours(growth.cell, grid),
                                                      [&](Cell cell) { return !taken.contains(cell); });
            ASSERT_LE(std::ssize(pipe), options.max_length);
            ASSERT_FALSE(growth.index + 1 == std::ssize(pipe) && has_room &&
                         std::ssize(pipe) < options.max_length)
                << "a pipe ended early";
        }
    }
    EXPECT_TRUE(std::ssize(round.pipes) == options.pipes_per_round ||
                std::ssize(taken) == std::int64_t{grid[0]} * grid[1] * grid[2]);
    EXPECT_LE(std::ssize(round.pipes), options.pipes_per_round);
}

TEST(Pipes, KeepTheRulesOnAnyGrid) {
    for (const Cell grid : {Cell{1, 1, 1}, Cell{2, 2, 2}, Cell{40, 3, 1}, Cell{5, 4, 3}, Cell{21, 12, 12}}) {
        for (const int concurrent : {1, 4}) {
            Options options;
            options.concurrent = concurrent;
            Grower grower(options, grid);
            for (std::uint64_t seed = 0; seed < 60; ++seed) {
                expect_lawful(grower.grow(Random(seed), INT64_MAX), options, grid);
            }
        }
    }
}

TEST(Pipes, GoStraightTenTimesInFourteenInOpenSpace) {
    const Cell grid{100, 100, 100};
    Options options;
    options.concurrent = 1;
    Grower grower(options, grid);
    double straight = 0;
    double open = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        std::set<Cell> taken;
        for (const auto& pipe : grower.grow(Random(seed), INT64_MAX).pipes) {
            for (std::size_t i = 0; i < pipe.size(); ++i) {
                taken.insert(pipe[i]);
                if (i > 0 && i + 1 < pipe.size() &&
                    std::ranges::count_if(neighbours(pipe[i], grid),
                                          [&](Cell cell) { return !taken.contains(cell); }) == 5) {
                    open += 1;
                    straight += length(to_vector(pipe[i + 1]) - to_vector(pipe[i - 1])) == 2 ? 1 : 0;
                }
            }
        }
    }
    // Three standard deviations of 90,000 steps.
    EXPECT_GT(open, 80'000);
    EXPECT_NEAR(straight / open, 10.0 / 14, 0.005);
}

TEST(Pipes, ALoopOfAnyLengthEndsAsATransitionDoes) {
    Settings settings;
    settings.loop = true;
    for (int seconds = 2; seconds < 60; ++seconds) {
        settings.seed = seconds;
        settings.duration = seconds;
        Schedule schedule(Options{}, settings);
        schedule.seek(settings.duration - Fraction(1, 1000));
        EXPECT_GT(schedule.cleared(), 0.998) << seconds;
        EXPECT_GE(schedule.elapsed(), static_cast<double>(schedule.round().steps())) << seconds;
    }
}

} // namespace
} // namespace seedreel::pipes
