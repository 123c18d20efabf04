#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/endless.hpp"
#include "kinds/pipes/rounds.hpp"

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
        for (const Claim& claim : round.during(step, step + 1)) {
            const auto& pipe = round.pipes[static_cast<std::size_t>(claim.pipe)];
            const auto index = static_cast<std::size_t>(claim.index);
            ASSERT_TRUE(is_inside(claim.cell, grid) && pipe[index] == claim.cell);
            ASSERT_TRUE(taken.insert(claim.cell).second) << "two pipes share a cell";
            ASSERT_TRUE(index == 0 || length(to_vector(claim.cell) - to_vector(pipe[index - 1])) == 1)
                << "a cell was skipped";
        }
        for (const Claim& claim : round.during(step - 1, step)) {
            const auto& pipe = round.pipes[static_cast<std::size_t>(claim.pipe)];
            const bool has_room = std::ranges::any_of(neighbours(claim.cell, grid),
                                                      [&](Cell cell) { return !taken.contains(cell); });
            ASSERT_LE(std::ssize(pipe), options.max_length);
            ASSERT_FALSE(claim.index + 1 == std::ssize(pipe) && has_room &&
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
            options.grid = grid;
            Grid cells(options, {});
            for (std::uint64_t seed = 0; seed < 60; ++seed) {
                expect_lawful(grow_round(options, cells, Random(seed), INT64_MAX), options, grid);
            }
        }
    }
}

TEST(Pipes, GoStraightTenTimesInFourteenInOpenSpace) {
    const Cell grid{100, 100, 100};
    Options options;
    options.concurrent = 1;
    options.grid = grid;
    Grid cells(options, {});
    double straight = 0;
    double open = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        std::set<Cell> taken;
        for (const auto& pipe : grow_round(options, cells, Random(seed), INT64_MAX).pipes) {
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
        Rounds rounds(Options{}, settings);
        rounds.seek(settings.duration - Fraction(1, 1000));
        EXPECT_GT(rounds.cleared(), 0.998) << seconds;
        EXPECT_GE(rounds.elapsed(), static_cast<double>(rounds.end_step())) << seconds;
    }
}

std::vector<Piece> pieces_of(const Growth& growth) {
    std::vector<Piece> pieces;
    for (std::int64_t step = growth.first_step(); step <= floor_to_long(growth.elapsed()); ++step) {
        std::ranges::copy(growth.taken_in(step), std::back_inserter(pieces));
    }
    return pieces;
}

TEST(EndlessPipes, NeverShareACellAndNeverThinOut) {
    for (int seed = 0; seed < 40; ++seed) {
        Random random(static_cast<std::uint64_t>(seed));
        Options options;
        options.cycle = Cycle::endless;
        options.grid = Cell{4 + random.below(12), 4 + random.below(6), 1 + random.below(6)};
        options.concurrent = 1 + random.below(12);
        options.max_length = 3 + random.below(40);
        options.speed = 4;
        Settings settings;
        settings.seed = seed;
        settings.loop = seed % 4 != 0;
        settings.duration = 2 + random.below(30);
        Endless endless(options, settings);
        std::vector<std::size_t> counts;
        for (Fraction time = 0; time < settings.duration; time = time + Fraction(1, 4)) {
            endless.seek(time);
            std::set<Cell> taken;
            for (const Piece& piece : pieces_of(endless)) {
                ASSERT_TRUE(is_inside(piece.cell, *options.grid));
                ASSERT_TRUE(taken.insert(piece.cell).second) << "seed " << seed << " at " << time.text();
                ASSERT_EQ(length(piece.in), piece.index > 0 ? 1 : 0);
                ASSERT_LE(length(piece.out), 1);
            }
            counts.push_back(taken.size());
        }
        EXPECT_GE(10 * std::ranges::min(counts), 8 * std::ranges::max(counts)) << seed;
    }
}

TEST(FlyingPipes, KeepTheCorridorClear) {
    Options options;
    options.camera = CameraMode::fly;
    options.cycle = Cycle::endless;
    options.grid = Cell{12, 7, 10};
    for (int seed = 0; seed < 20; ++seed) {
        Settings settings;
        settings.seed = seed;
        Endless endless(options, settings);
        endless.seek(0);
        const FlightPath path(*options.grid, seed);
        ASSERT_GT(pieces_of(endless).size(), 300U);
        for (const Piece& piece : pieces_of(endless)) {
            for (int point = 0; point < 100; ++point) {
                ASSERT_GT(length(path.at(point / 100.0) - to_vector(piece.cell)), options.corridor - 0.01);
            }
        }
    }
}

} // namespace
} // namespace seedreel::pipes
