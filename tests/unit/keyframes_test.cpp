#include "core/image/srgb.hpp"
#include "core/params/track.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

Ease ease_of(const Value& value) {
    Ease ease;
    ease.field().read(value);
    return ease;
}

TEST(Oklab, HasThePublishedValuesOfThePrimaries) {
    // As in CSS Color 4.
    for (const auto& [color, lab] : {std::pair{rgb(0xff0000), Vec3{0.62796, 0.22486, 0.12585}},
                                     {rgb(0x00ff00), {0.86644, -0.23389, 0.17950}},
                                     {rgb(0x0000ff), {0.45201, -0.03246, -0.31153}},
                                     {rgb(0xffffff), {1, 0, 0}}}) {
        const Oklab own = to_oklab(color);
        EXPECT_LT(length(Vec3{own.lightness, own.tint.x, own.tint.y} - lab), 2e-5);
    }
    // A lightness of a half is an eighth of the light.
    EXPECT_EQ(mix_in_oklab(rgb(0), rgb(0xffffff), 0.5), rgb(0x636363));
}

TEST(Oklab, GivesEveryColourBack) {
    for (std::uint32_t hex = 0; hex <= 0xffffff; hex += 997) {
        ASSERT_EQ(from_oklab(to_oklab(rgb(hex))), rgb(hex));
    }
}

TEST(Ease, FollowsTheCurvesOfCss) {
    EXPECT_NEAR(ease_of("in").at(0.5), 0.31536, 1e-5);
    EXPECT_NEAR(ease_of("out").at(0.5), 0.68464, 1e-5);
    EXPECT_NEAR(ease_of("in-out").at(0.25), 0.12916, 1e-5);
    EXPECT_NEAR(ease_of(Value::List{0.25, 0.1, 0.25, 1}).at(0.5), 0.80240, 1e-5);
    EXPECT_EQ(ease_of("step").at(0.999), 0);
}

TEST(Track, IntegratesAsASumOfThinSlicesDoes) {
    const Track track({{0, 2.0, {}},
                       {1, 6.0, ease_of("in")},
                       {2, 1.0, ease_of("step")},
                       {4, 3.0, ease_of(Value::List{0.3, 1.6, 0.6, 0.9})}});
    constexpr double slice = 1.0 / 1024;
    double sum = 0;
    for (int i = 1; i <= 5 * 1024; ++i) {
        sum += slice * track.number_at((i - 0.5) * slice);
        ASSERT_NEAR(track.integral(i * slice), sum, 1e-5);
        ASSERT_NEAR(track.time_of_integral(sum), i * slice, 1e-5);
    }
}

} // namespace
} // namespace seedreel
