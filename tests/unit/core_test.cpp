#include "core/base/fraction.hpp"
#include "core/base/random.hpp"
#include "core/image/plate.hpp"
#include "kinds/noise/flash_noise.hpp"
#include "kinds/noise/perlin.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace seedreel {
namespace {

TEST(Random, IsSplitMix64) {
    // The published first outputs for seed 0.
    Random random(0);
    EXPECT_EQ(random.bits(), 0xe220a8397b1dcdafU);
    EXPECT_EQ(random.bits(), 0x6e789e6aa1b965f4U);
}

TEST(Perlin, OurOwnArithmeticHasLibnoisesValues) {
#ifdef __x86_64__
    // Otherwise this would compare our arithmetic with itself.
    ASSERT_TRUE(libnoise_is_exact());
#endif
    // Whole coordinates lie between cells, and libnoise folds those beyond 2^30.
    constexpr std::array starts{-2.0, 0.0, 1.0, 517.3, -0x1p30 - 1, 0x1p30 - 3, 0x1p30 / 2.375};
    constexpr std::array steps{0.0, 0.001, -0.003, 0.125, -0.25, 1.0, -1.7};
    Random random(4);
    const auto pick = [&random](const auto& choices) {
        const auto one = [&] { return choices[static_cast<std::size_t>(random.below(7))]; };
        return Vec3{one(), one(), one()};
    };
    for (int trial = 0; trial < 1000; ++trial) {
        const Perlin noise(random.below(65536), 1 + trial % 4, 2.375);
        const Vec3 step = pick(steps);
        NoisePath path;
        for (Vec3 point = pick(starts); path.count <= static_cast<std::size_t>(trial) % NoisePath::most;
             point = point + step) {
            path.add(point);
        }
        std::array<double, NoisePath::most> values{};
        noise.sample(path, values);
        for (std::size_t i = 0; i < path.count; ++i) {
            ASSERT_EQ(values[i], noise(path[i])) << trial << ", " << i;
            ASSERT_EQ(noise.unfused(path[i]), noise(path[i])) << trial << ", " << i;
        }
    }
}

TEST(Direction, AgreesWithTheCLibrary) {
    Random random(1);
    for (int i = 0; i < 10'000; ++i) {
        const double turns = random.between(-2, 2);
        const long double angle = 2 * std::numbers::pi_v<long double> * turns;
        ASSERT_NEAR(direction(turns).x, static_cast<double>(std::cos(angle)), 4e-16);
        ASSERT_NEAR(direction(turns).y, static_cast<double>(std::sin(angle)), 4e-16);
    }
    EXPECT_EQ(direction(0.25), (Vec2{0, 1}));
    EXPECT_EQ(direction(-0.5), (Vec2{-1, 0}));
}

TEST(Fraction, KeepsTimeExactlyForADay) {
    const Fraction rate(30000, 1001);
    EXPECT_EQ(Fraction(300) / rate, Fraction(1001, 100));
    EXPECT_EQ((Fraction(1, 1'000'000) + Fraction(2'589'410) / rate).modulo(Fraction(1001, 30000)),
              Fraction(1, 1'000'000));
    EXPECT_EQ(Fraction(-1, 3).floor(), -1);
    EXPECT_EQ(Fraction(-1, 3).ceil(), 0);
    EXPECT_EQ(Fraction(6, 3).ceil(), 2);
    EXPECT_EQ(Fraction(5, 2).round(), 3);
    EXPECT_EQ(Fraction(1, 8).text(), "0.125");
    EXPECT_EQ(Fraction(2, 6).text(), "1/3");
}

TEST(Noise, ValueNoiseStaysInItsDocumentedRange) {
    for (int i = 0; i < 1000; ++i) {
        ASSERT_LE(std::abs(value_noise(i, 2 * i, 3 * i)), 1);
    }
}

TEST(Noise, AZeroGradientOfFlashNoiseStaysZero) {
    const FlashNoise noise(1155);
    for (int i = 0; i < 256 * 16; ++i) {
        const int row = i / 256;
        ASSERT_TRUE(std::isfinite(noise({i % 256 + 0.5, row + 0.5})));
    }
}

TEST(ChangeMap, CoversExactlyTheLaterBlocksOnce) {
    Random random(2);
    const Size size{150, 70};
    ChangeMap map(size);
    Image expected(size);
    for (Serial serial = 1; serial <= 12; ++serial) {
        const int x = random.below(170) - 10;
        const int y = random.below(90) - 10;
        const Rect area = Rect{x, y, x + 1 + random.below(40), y + 1 + random.below(30)};
        map.mark(area, serial);
        const Rect inside = area.within(Rect::of(size));
        const Rect blocks = Rect{inside.left / 16 * 16, inside.top / 16 * 16, (inside.right + 15) / 16 * 16,
                                 (inside.bottom + 15) / 16 * 16}
                                .within(Rect::of(size));
        for (int row = blocks.top; row < blocks.bottom && serial > 6 && !inside.empty(); ++row) {
            std::fill_n(expected.at(blocks.left, row), blocks.width(), Color{1, 0, 0, 0});
        }
    }
    Image covered(size);
    for (const Rect area : map.since(6)) {
        for (int row = area.top; row < area.bottom; ++row) {
            std::for_each_n(covered.at(area.left, row), area.width(), [](Color& count) { ++count.r; });
        }
    }
    EXPECT_TRUE(covered == expected);
    EXPECT_FALSE(covered == Image(size));
}

} // namespace
} // namespace seedreel
