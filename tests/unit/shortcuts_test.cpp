// Each shortcut in drawing gives the pixels of the plain path, which draws every shape in every frame.

#include "core/base/random.hpp"
#include "render/geometry_renderer.hpp"
#include "render/world.hpp"
#include "unit/test_scenes.hpp"

#include <fmt/format.h>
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

/// Draws consecutive frames, and keeps only what each one's dirty region says has changed.
template <class Pixel> void expect_each_frame_as_drawn_from_nothing(const Scene& scene) {
    const Size size = scene.settings.size;
    const DrawStyle style{.size = size, .antialias = true, .keeps_depth = true, .compares_blocks = true};
    gl::Device device(test_mesa());
    GeometryRenderer<Pixel> running(device, style);
    ImageOf<Pixel> shown(size);
    ImageOf<InverseDepth> depths(size);
    World world(scene, size);
    const auto equal = [](auto a, auto b) { return std::ranges::equal(std::as_bytes(a), std::as_bytes(b)); };
    for (int frame = 0; frame < 5; ++frame) {
        const Moment moment = world.at(scene.settings.seed, scene.settings.time_at({120 + 2 * frame, 30}), 1);
        const Plate<Pixel> plate = running.draw(moment.geometry, moment.background, moment.has_new_look);
        for (const Rect area : plate.dirty) {
            copy<Pixel>(area, plate.image, shown);
            copy<InverseDepth>(area, running.inverse_depth(), depths);
        }
        GeometryRenderer<Pixel> anew(device, style);
        EXPECT_TRUE(equal(shown.pixels(), anew.draw(moment.geometry, moment.background, true).image.pixels()))
            << frame;
        EXPECT_TRUE(equal(depths.pixels(), anew.inverse_depth().pixels())) << frame;
        EXPECT_FALSE(plate.dirty.empty());
        EXPECT_EQ(plate.dirty == whole(size), frame == 0);
    }
}

TEST(Shortcuts, RelightingOnlyWhatAChangeReaches) {
    Random random(36);
    for (const char* finish : {"plastic", "metal", "clay", "glow"}) {
        for (const char* backdrop : {"none", "floor"}) {
            expect_each_frame_as_drawn_from_nothing<Premultiplied>(scene_with(
                "pipes-endless",
                {"size=331x203", "pipes.lighting=studio", fmt::format("pipes.finish={}", finish),
                 fmt::format("pipes.backdrop={}", backdrop), fmt::format("seed={}", random.below(1000))}));
        }
    }
    // From this height on, 2x2 pixels share their ambient occlusion.
    expect_each_frame_as_drawn_from_nothing<LinearRgba>(scene_with("pipes-workshop", {"size=1025x1025"}));
}

TEST(Shortcuts, DrawingMoreFacesThanOnePassTakes) {
    // With a moving camera all faces are dynamic, and these are more than a tile has numbers for.
    const Scene scene =
        scene_with("pipes", {"size=470x270", "pipes.grid=[40, 24, 24]", "pipes.pipes_per_round=200",
                             "pipes.concurrent=50", "pipes.speed=30", "pipes.camera=front"});
    expect_the_plain_paths_pixels(scene, [](const DrawList& list) {
        gl::Polygons polygons;
        polygons.start(Rect::of(list.style.size), list);
        ShapeCursor shapes(list.static_shapes);
        polygons.tessellate(shapes);
        return shapes.has_more();
    });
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
