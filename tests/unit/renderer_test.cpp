#include "render/geometry_renderer.hpp"
#include "unit/test_scenes.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace seedreel {
namespace {

constexpr Color white = rgb(0xffffff);
constexpr double pi = std::numbers::pi;

using Drawn = ImageOf<Premultiplied>;

Drawn drawn(Size size, Shapes shapes, std::optional<Camera> camera = std::nullopt) {
    gl::Device device(test_mesa());
    Geometry geometry;
    geometry.dynamic_objects.shapes = std::move(shapes);
    if (camera) {
        geometry.space.emplace().camera = *camera;
    }
    return Drawn(GeometryRenderer<Premultiplied>(device, {.size = size, .antialias = true})
                     .draw(geometry, transparent, true)
                     .image);
}

double covered(const Drawn& image) {
    double area = 0;
    for (const Premultiplied pixel : image.pixels()) {
        area += pixel.a / 255.0;
    }
    return area;
}

/// From so far away that a unit is 20 pixels at any depth.
Camera distant_camera() {
    return {{0, 0, 1000}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 20'000, {64, 64}, 990, 1010};
}

TEST(GeometryRenderer, FlatShapesCoverTheirTrueArea) {
    const Size size{128, 128};
    EXPECT_NEAR(covered(drawn(size, {disc({63.3, 60.8}, 40, white)})), pi * 40 * 40, 3);
    EXPECT_NEAR(covered(drawn(size, {stroke({20.2, 30}, {100.2, 90}, 5, white)})), 100 * 10 + pi * 25, 3);
    EXPECT_NEAR(covered(drawn(size, {stroke({10, 64.3}, {110, 64.3}, 0.1, white)})), 100 * 0.2, 1);
    EXPECT_NEAR(covered(drawn(size, {Peak{{64, 10}, 100, 50, 0, white}})), 100 * 50, 5);
    // Simpson's rule is exact for a parabola.
    EXPECT_NEAR(covered(drawn(size, {Slope{{16, 0, 32, 128}, {50, 52, 58}, white}})),
                16 * (128 - (50 + 4 * 52 + 58) / 6.0), 1);
    EXPECT_EQ(covered(drawn(size, {FilledRect{{-5, 100, 500, 500}, white}})), 128 * 28);
}

TEST(GeometryRenderer, ARibbonOnACircleIsAWholeRing) {
    Ribbon ribbon;
    ribbon.style = Ribbon::Style::flat;
    ribbon.color = white;
    for (int i = 0; i <= 12; ++i) {
        const Vec2 outward = direction(i / 12.0);
        ribbon.sections.push_back({Vec2{256, 256} + outward * 200, perpendicular(outward), 40});
    }
    const Drawn image = drawn({512, 512}, {ribbon});
    for (int y = 0; y < 512; ++y) {
        for (int x = 0; x < 512; ++x) {
            const double inside = 40 - std::abs(length(Vec2{x - 255.5, y - 255.5}) - 200);
            ASSERT_NEAR(image.at(x, y)->a / 255.0, saturate(inside + 0.5), 0.25) << x << ", " << y;
        }
    }
}

TEST(GeometryRenderer, ACoilCastsItsOuterShadowOnce) {
    Ribbon ribbon;
    ribbon.color = white;
    ribbon.halo = 0.5;
    // Its sections cross at the centre.
    for (int i = 0; i <= 15; ++i) {
        const Vec2 outward = direction(i / 16.0);
        ribbon.sections.push_back({Vec2{128.3, 128.6} + outward * 40, perpendicular(outward), 45});
    }
    const Drawn image = drawn({256, 256}, {FilledRect{{0, 0, 256, 256}, white}, ribbon});
    int darkest = 255;
    for (int y = 0; y < 256; ++y) {
        for (int x = 0; x < 256; ++x) {
            if (length(Vec2{x - 128.0, y - 128.0}) > 88) {
                darkest = std::min<int>(darkest, image.at(x, y)->r);
            }
        }
    }
    EXPECT_GE(darkest, 127);
    EXPECT_LT(darkest, 180);
}

TEST(GeometryRenderer, SolidsCoverTheirTrueAreaAndHideWhatIsBehind) {
    const Size size{128, 128};
    const Ball ball{{0, 0, 0}, 2, rgb(0xff0000)};
    const Band tube{{{-2.5, 0, -3}, {0, 1, 0}, {0, 0, 1}, 0.5},
                    {{2.5, 0, -3}, {0, 1, 0}, {0, 0, 1}, 0.5},
                    32,
                    rgb(0x0000ff)};
    EXPECT_NEAR(covered(drawn(size, {ball}, distant_camera())), pi * 40 * 40, 10);
    EXPECT_NEAR(covered(drawn(size, {tube}, distant_camera())), 100 * 20, 20);
    const Drawn image = drawn(size, {ball, tube}, distant_camera());
    EXPECT_TRUE(image == drawn(size, {tube, ball}, distant_camera()));
    EXPECT_GT(image.at(64, 64)->r, image.at(64, 64)->b);
    EXPECT_LT(image.at(110, 64)->r, image.at(110, 64)->b);
}

TEST(GeometryRenderer, TilesMeetWithoutASeamAndFarShapesAreClipped) {
    const auto shapes = [](double shift) {
        return Shapes{FilledRect{{0, 0, 9000, 20}, {white, 0, rgb(0x204060), 20}},
                      disc({shift + 100.25, 30}, 25, rgb(0x80c020)),
                      stroke({shift - 7000, 50}, {shift + 7000, 50}, 3, white)};
    };
    const Drawn whole = drawn({200, 64}, shapes(0));
    const Drawn tiled = drawn({4200, 64}, shapes(4000));
    for (int y = 0; y < 64; ++y) {
        ASSERT_TRUE(std::equal(whole.at(0, y), whole.at(200, y), tiled.at(4000, y))) << y;
    }
    EXPECT_EQ(*whole.at(10, 50), std::bit_cast<Premultiplied>(white));
}

} // namespace
} // namespace seedreel
