#include "core/base/random.hpp"
#include "kinds/worms/pile.hpp"
#include "kinds/worms/spline.hpp"

#include <gtest/gtest.h>

namespace seedreel::worms {
namespace {

/// Returns a gently bent body that begins near the origin, so that most such bodies cross.
Body random_body(Random& random) {
    constexpr int segments = 16;
    constexpr double step = 0.04;
    const auto either_way = [&random] { return 2 * random.unit() - 1; };
    Body body{{Vec2{either_way(), either_way()} * 0.3}, segments * step, 0.02 + 0.02 * random.unit(), 6};
    Vec2 heading{either_way(), either_way()};
    for (int segment = 0; segment < segments; ++segment) {
        heading = heading * (1 / length(heading));
        body.joints.push_back(body.joints.back() + heading * step);
        heading = heading + Vec2{-heading.y, heading.x} * (0.25 * either_way());
    }
    return body;
}

TEST(SolidWorms, NoBodyCutsIntoAnotherOrIntoTheGround) {
    struct Ball {
        std::size_t body;
        Vec3 centre;
        double radius;
    };
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Random random(seed);
        std::vector<Body> bodies(12);
        std::ranges::generate(bodies, [&random] { return random_body(random); });
        const auto heights = resting_heights(bodies, {10, 10});
        std::vector<Ball> balls;
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            const Body& body = bodies[index];
            for (std::size_t step = 0; step < heights[index].size(); ++step) {
                const double along = static_cast<double>((body.joints.size() - 1) * step) /
                                     static_cast<double>(heights[index].size() - 1);
                const Vec2 at = spline_at(body.joints, along);
                balls.push_back({index, {at.x, at.y, heights[index][step]}, body.half_width(along)});
            }
        }
        for (const Ball& ball : balls) {
            ASSERT_GE(ball.centre.z, 0.95 * ball.radius) << "seed " << seed;
            ASSERT_TRUE(std::ranges::all_of(balls,
                                            [&ball](const Ball& other) {
                                                return other.body == ball.body ||
                                                       length(other.centre - ball.centre) >=
                                                           other.radius + ball.radius;
                                            }))
                << "seed " << seed;
        }
    }
}

} // namespace
} // namespace seedreel::worms
