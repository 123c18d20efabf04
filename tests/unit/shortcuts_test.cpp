// Each shortcut in drawing gives the pixels of the plain path, which draws every shape in every frame.

#include "render/geometry_renderer.hpp"
#include "render/world.hpp"
#include "unit/test_scenes.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

/// `is_taken` says of the last frame's list that the shortcut had something to work on.
void expect_the_plain_paths_pixels(const Scene& scene, const std::function<bool(const DrawList&)>& is_taken) {
    const Size size = scene.settings.size;
    gl::Device device(test_mesa());
    GeometryRenderer<Premultiplied> quick(device, {.size = size, .antialias = true});
    GeometryRenderer<Premultiplied> plain(device,
                                          {.size = size, .antialias = true, .takes_shortcuts = false});
    World world(scene, size);
    for (const int tenths : {50, 51, 60}) {
        const Moment moment = world.at(scene.settings.seed, scene.settings.time_at({tenths, 10}), 1);
        const auto pixels_of = [&moment](GeometryRenderer<Premultiplied>& renderer) {
            return renderer.draw(moment.geometry, moment.background, moment.has_new_look).image.pixels();
        };
        EXPECT_TRUE(std::ranges::equal(pixels_of(quick), pixels_of(plain))) << tenths;
    }
    EXPECT_TRUE(is_taken(quick.list()));
    EXPECT_TRUE(plain.list().static_shapes.empty() || !plain.list().space);
}

TEST(Shortcuts, KeepingSettledShapes) {
    for (const char* name : {"pipes", "pipes-clay"}) {
        expect_the_plain_paths_pixels(
            scene_with(name, {"size=320x180", "pipes.cycle=endless", "pipes.camera=front"}),
            [](const DrawList& list) { return !list.static_shapes.empty(); });
    }
}

TEST(Shortcuts, LeavingOutFacesBehindPipes) {
    for (const char* camera : {"pipes.camera=orbit", "pipes.camera=fly"}) {
        expect_the_plain_paths_pixels(scene_with("pipes", {"size=960x540", camera}),
                                      [](const DrawList& list) { return !list.interiors.empty(); });
    }
}

TEST(Shortcuts, LeavingOutCoveredWormsOfACrowd) {
    const auto is_crowd = [](const DrawList& list) {
        gl::Polygons polygons;
        polygons.start(Rect::of(list.style.size), list);
        ShapeCursor shapes(list.dynamic_shapes);
        polygons.tessellate(shapes);
        polygons.start(Rect::of(list.style.size), list);
        return shapes.has_more() && polygons.tessellate_crowd(list.dynamic_shapes);
    };
    for (const char* name : {"worms", "worms-classic"}) {
        expect_the_plain_paths_pixels(
            scene_with(name, {"size=640x360", "worms.count=1000", "worms.segments=200"}), is_crowd);
    }
}

TEST(Shortcuts, FillingByCopying) {
    expect_the_plain_paths_pixels(scene_with("platform-hills", {"size=321x181"}), [](const DrawList& list) {
        return std::ranges::any_of(list.dynamic_shapes, [](const Shape& shape) {
            return std::holds_alternative<FilledRect>(shape);
        });
    });
}

} // namespace
} // namespace seedreel
