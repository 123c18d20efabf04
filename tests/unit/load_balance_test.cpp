#include "run/workers/frame_source.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

constexpr Workload video{300, std::size_t{1920} * 1080, 2, 4, true};

TEST(LoadBalance, ALightVideoKeepsToOneWorkerOnAnyMachine) {
    Workload work = video;
    for (work.cores = 1; work.cores <= 64; work.cores *= 2) {
        EXPECT_EQ(workers_wanted(work, {}, 1), 1);
        EXPECT_EQ(workers_wanted(work, {0.003, 0.002}, 1), 1);
        EXPECT_EQ(workers_wanted(work, {0.013, 0.047}, 1), 1);
    }
}

TEST(LoadBalance, AHeavySceneGetsEnoughWorkersToFeedItsEncoder) {
    Workload work = video;
    EXPECT_EQ(workers_wanted(work, {0.24, 0.06}, 1), 2);
    work.cores = 64;
    EXPECT_EQ(workers_wanted(work, {0.24, 0.06}, 1), 16);
    work.frames_left = 1;
    EXPECT_EQ(workers_wanted(work, {0.24, 0.06}, 1), 1);
}

} // namespace
} // namespace seedreel
