#include "kinds/platform/level.hpp"

#include <gtest/gtest.h>

namespace seedreel::platform {
namespace {

Options random_options(Random& random) {
    Options options;
    options.jump_height = 1 + random.below(6);
    options.jump_gap = 1 + random.below(8);
    options.hold = 1 + random.below(6);
    options.tile_size = 16 + random.below(105);
    options.range = random.between(0, 2000);
    options.period = random.between(2, 30);
    options.gaps = random.unit();
    options.speed = 4.0 * options.tile_size;
    return options;
}

void expect_clear_run(Level& level) {
    constexpr int length = 150;
    constexpr double step = 0.02;
    const std::vector<Column> columns = level.columns(0, length + 2);
    const auto column = [&](double x) { return columns[static_cast<std::size_t>(x)]; };
    Runner before = level.runner_at(spawn_x);
    for (int i = 1; spawn_x + i * step < length; ++i) {
        const Runner runner = level.runner_at(spawn_x + i * step);
        const auto [x, y] = runner.position;
        ASSERT_GE(y + 1e-9,
                  std::max(column(x - runner_half_width).height, column(x + runner_half_width).height))
            << "inside the ground at " << x;
        ASSERT_TRUE(runner.airborne > 0 || std::abs(y - column(x).height) < 1e-6)
            << "standing on air at " << x;
        ASSERT_LT(std::abs(y - before.position.y), 6 * step) << "a leap in no time at " << x;
        before = runner;
    }
}

TEST(Runner, NeverPassesThroughGroundWhateverTheKeys) {
    Random random(4);
    for (int seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Settings settings;
        settings.seed = seed;
        settings.loop = seed % 2 == 1;
        settings.duration = 2 + random.below(20);
        Level level(random_options(random), settings);
        expect_clear_run(level);
    }
}

TEST(Runner, JumpsInParabolas) {
    Level level(Options{}, Settings{});
    int airborne = 0;
    for (int i = 30; i < 2000; ++i) {
        const std::array at{level.runner_at(i * 0.1 - 0.1), level.runner_at(i * 0.1),
                            level.runner_at(i * 0.1 + 0.1)};
        if (at[0].airborne > 0 && at[2].airborne > 0) {
            ++airborne;
            EXPECT_NEAR(at[0].position.y - 2 * at[1].position.y + at[2].position.y, -0.01, 1e-9);
        }
    }
    EXPECT_GT(airborne, 300);
}

TEST(Level, IsTheSameAfterGoingFarAndComingBack) {
    Level level(Options{}, Settings{});
    const auto early = level.columns(-20, 100);
    const auto late = level.columns(200'000, 200'100);
    EXPECT_TRUE(level.columns(-20, 100) == early);
    EXPECT_TRUE(Level(Options{}, Settings{}).columns(200'000, 200'100) == late);
    EXPECT_FALSE(early == late);
}

} // namespace
} // namespace seedreel::platform
