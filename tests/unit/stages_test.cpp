// The stages of a frame, on pictures made by hand. None of this needs Mesa.

#include "core/base/random.hpp"
#include "post/lens/bloom.hpp"
#include "post/lens/depth_of_field.hpp"
#include "post/lens/film.hpp"
#include "render/scene_renderer.hpp"
#include "unit/test_scenes.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

constexpr Size stage_size{320, 180};
constexpr Rect one_square{32, 32, 48, 48};

template <class Pixel> Plate<Pixel> fresh(const ImageOf<Pixel>& image) {
    return {image, whole(image.size())};
}

Image with_white_square(Color background) {
    Image image(stage_size, background);
    fill<Color>(one_square, rgb(0xffffff), image);
    return image;
}

TEST(Stages, FadeMixesWithTheBackgroundAndCostsNothingAtRest) {
    const ImageOf<Premultiplied> picture(stage_size, {200, 100, 0, 255});
    Fade fade;
    EXPECT_EQ(*fade(fresh(picture), {0, 1, {128}}, rgb(0x000064)).image.at(5, 5),
              (Premultiplied{100, 50, 50, 255}));
    EXPECT_EQ(fade({picture, {one_square}}, {0, 1, {128}}, rgb(0x000064)).dirty, DirtyRegion{one_square});
    const auto after = fade({picture, {}}, {}, transparent);
    EXPECT_EQ(after.image.at(0, 0), picture.at(0, 0));
    EXPECT_EQ(after.dirty, whole(stage_size));
}

TEST(Stages, UnderlayIsPorterAndDuffsOver) {
    const ImageOf<Premultiplied> half_red(stage_size, {128, 0, 0, 128});
    const Image blue(stage_size, rgb(0x0000ff));
    EXPECT_EQ(*Underlay()(fresh(half_red), std::nullopt, false).image.at(0, 0), (Color{255, 0, 0, 128}));
    Underlay underlay;
    EXPECT_EQ(*underlay(fresh(half_red), fresh(blue), true).image.at(0, 0), rgb(0x80007f));
    EXPECT_EQ(underlay({half_red, {}}, Plate<Color>{blue, {one_square}}, true).dirty,
              DirtyRegion{one_square});
}

TEST(Stages, DepthOfFieldBlursOnlyWhatIsOutOfFocus) {
    const Image picture = with_white_square(rgb(0));
    const ImageOf<InverseDepth> at_ten(stage_size, {0.1F});
    DepthOfField<Color> blur;
    EXPECT_EQ(blur(fresh(picture), fresh(at_ten), 0.1, 10).image.at(49, 40)->r, 0);
    EXPECT_GT(blur({picture, {}}, Plate<InverseDepth>{at_ten, {}}, 0.1, 2).image.at(49, 40)->r, 60);
    EXPECT_TRUE(blur({picture, {}}, Plate<InverseDepth>{at_ten, {}}, 0.1, 2).dirty.empty());
}

TEST(Stages, AGlintOutOfFocusIsAnEvenDiscWithTheSameEnergy) {
    constexpr Size size{640, 1080};
    for (const float inverse_depth : {0.02F, 0.07F, 0.095F, 0.16F}) {
        // The glint is on a small ball, in front of nothing.
        ImageOf<LinearRgba> picture(size, {{}, 1});
        ImageOf<InverseDepth> depths(size);
        fill<InverseDepth>({295, 495, 306, 506}, {inverse_depth}, depths);
        *picture.at(300, 500) = {grey(1000), 1};
        DepthOfField<LinearRgba> blur;
        const ImageSpan<const LinearRgba> disc = blur(fresh(picture), fresh(depths), 0.03, 10).image;
        double energy = 0;
        for (const LinearRgba pixel : disc.pixels()) {
            energy += pixel.color.y;
        }
        EXPECT_NEAR(energy, 1000, 100) << inverse_depth;
        if (const double radius = 0.03 * 640 * std::abs(1 - 10.0 * inverse_depth); radius > 10) {
            const int inside = round_to_int(0.7 * radius);
            EXPECT_NEAR(disc.at(300 + inside, 500)->color.y / disc.at(300, 500)->color.y, 1, 0.2)
                << inverse_depth;
            EXPECT_EQ(disc.at(300 + round_to_int(radius) + 8, 500)->color.y, 0);
        }
    }
}

template <class Pixel> void expect_blur_to_follow_damage(Size size, Pixel dark, Pixel bright) {
    Random random(29);
    ImageOf<Pixel> picture(size, dark);
    ImageOf<InverseDepth> depths(size, {0.1F});
    DepthOfField<Pixel> running;
    ImageOf<Pixel> shown(size);
    for (int step = 0; step < 12; ++step) {
        const Rect area = Rect::of({1 + random.below(40), 1 + random.below(40)})
                              .moved(random.below(size.width) - 20, random.below(size.height) - 20)
                              .within(Rect::of(size));
        if (!area.empty()) {
            fill<Pixel>(area, random.chance(0.7) ? bright : dark, picture);
            fill<InverseDepth>(area, {static_cast<float>(random.between(0, 0.2))}, depths);
        }
        const DirtyRegion dirty = joined(size, {&area, 1}, {});
        const Plate<Pixel> result = running({picture, dirty}, Plate<InverseDepth>{depths, dirty}, 0.03, 10);
        for (const Rect part : result.dirty) {
            copy<Pixel>(part, result.image, shown);
        }
        DepthOfField<Pixel> anew;
        ASSERT_TRUE(
            std::ranges::equal(std::as_bytes(shown.pixels()),
                               std::as_bytes(anew(fresh(picture), fresh(depths), 0.03, 10).image.pixels())))
            << step;
        EXPECT_EQ(result.dirty == whole(size), step == 0);
    }
}

TEST(Stages, DepthOfFieldRedoesOnlyWhatAChangeReaches) {
    for (const Size size : {Size{333, 187}, Size{571, 605}}) {
        expect_blur_to_follow_damage(size, rgb(0x102030), rgb(0xffe0c0));
        expect_blur_to_follow_damage(size, transparent, rgb(0xffe0c0));
        expect_blur_to_follow_damage(size, LinearRgba{grey(0.1F), 1}, LinearRgba{grey(30), 1});
    }
}

TEST(Stages, BloomFallsOffWithDistanceAndReachesTheWholeFrame) {
    const Image picture = with_white_square(rgb(0));
    Bloom<Color> bloom;
    const ImageView glow = bloom(fresh(picture), 1).image;
    EXPECT_GT(glow.at(50, 40)->r, glow.at(70, 40)->r);
    EXPECT_GT(glow.at(70, 40)->r, glow.at(300, 170)->r);
    EXPECT_EQ(bloom({picture, {one_square}}, 1).dirty, whole(stage_size));
}

TEST(Stages, FilmDarkensCornersAndKeepsDamageInPlace) {
    const Image grey(stage_size, rgb(0xc8c8c8));
    Film film;
    Lens lens;
    lens.vignette = 0.5;
    const ImageView result = film(fresh(grey), lens).image;
    EXPECT_NEAR(result.at(160, 90)->g, 200, 1);
    EXPECT_NEAR(result.at(0, 0)->g, 120, 2);
    EXPECT_EQ(film({grey, {one_square}}, lens).dirty, DirtyRegion{one_square});
}

TEST(Stages, ShutterAveragesLightAndNotLevels) {
    Shutter shutter;
    EXPECT_FALSE(shutter(fresh(Image(stage_size, rgb(0))), 2));
    EXPECT_EQ(*shutter(fresh(Image(stage_size, rgb(0xffffff))), 2)->image.at(0, 0), rgb(0xbcbcbc));
    Lens lens;
    lens.shutter = 180;
    lens.shutter_samples = 2;
    EXPECT_EQ(Shutter::delays(lens, 25), (std::vector<Fraction>{0, {1, 100}}));
}

TEST(Stages, OnePictureTakesSeveralSetsOfLayersAndAStillLayerIsNoDamage) {
    const Image picture(stage_size, rgb(0));
    for (const Color color : {rgb(0xff0000), rgb(0x00ff00)}) {
        const Scene scene =
            scene_with("worms", {"layers.a.panel=" + color_text(color), "layers.a.box=0.5,0.5"});
        LayerStack layers(scene.settings, LayerStack::Side::front, stage_size);
        EXPECT_EQ(*layers(fresh(picture), {}).image.at(160, 90), color);
        EXPECT_TRUE(layers({picture, {}}, {1, 1, 1}).dirty.empty());
    }
    EXPECT_EQ(*picture.at(160, 90), rgb(0));
}

TEST(Stages, TheStampIsNewInEveryFrameAndLeavesTheRest) {
    const Image picture(stage_size, rgb(0x336699));
    StampPainter stamp({100, 25, stage_size, true});
    const Image first(stamp(fresh(picture), 0).image);
    const Plate<Color> second = stamp({picture, {}}, 1);
    EXPECT_FALSE(first == Image(second.image));
    EXPECT_NE(second.dirty, whole(stage_size));
    EXPECT_TRUE(Image(second.image) ==
                Image(StampPainter({100, 25, stage_size, true})(fresh(picture), 1).image));
}

/// All the stages of a scene, which get whatever the test has put in a drawing.
struct AllStages {
    struct Source final : ImageSource {
        explicit Source(const Drawing& shown) : drawing(shown) {}
        Drawing draw(std::int64_t /*seed*/, const FrameTime& /*time*/, int /*threads*/) override {
            return drawing;
        }
        [[nodiscard]] std::uint64_t state() const override { return 0; }
        const Drawing& drawing;
    };

    AllStages(const Scene& scene, const Drawing& drawing)
        : renderer(scene, stage_size, std::make_unique<Source>(drawing)), output(scene, stage_size) {}

    Image frame(const FrameTime& time) {
        output.begin_frame(time);
        return Image(renderer.render_frame(0, time, Interlace::progressive, std::array{&output}, 1)
                         .frames.front()
                         .image);
    }

    SceneRenderer renderer;
    OutputStages output;
};

TEST(Stages, FollowingDamageThroughThemAllEqualsStartingAnew) {
    const char* keyframes = "keyframes=[{at=1, set={layers.b.z=1, layers.b.position=[0.2, 0.2]}}, {at=2, "
                            "set={lens.vignette=0}}, {at=3, set={lens.vignette=1, layers.a.opacity=0}}]";
    const Scene scene = scene_with(
        "worms",
        {"stamp=true", "layers.a={panel='red', opacity=0.4, blur=0.02, box=[0.3, 0.4]}",
         "layers.b={text='Hello', shadow=1, z=-1}",
         "layers.c={panel='white', opacity=0.2, blur=0.01, box=[0.3, 0.2], position=[0.7, 0.4]}", keyframes});
    Random random(24);
    ImageOf<Premultiplied> picture(stage_size);
    const Image sky(stage_size, rgb(0x204060));
    Drawing drawing;
    drawing.sky = Plate<Color>{sky, {}};
    drawing.background = transparent;
    AllStages running(scene, drawing);
    for (int step = 0; step < 40; ++step) {
        const Rect area = Rect::of({16, 16}).moved(16 * random.below(20), 16 * random.below(11));
        fill<Premultiplied>(area, {static_cast<std::uint8_t>(random.below(200)), 90, 0, 200}, picture);
        drawing.picture = Plate<Premultiplied>{picture, {area}};
        const FrameTime time = scene.settings.time_at({step, 10});
        ASSERT_TRUE(running.frame(time) == AllStages(scene, drawing).frame(time)) << step;
    }
}

/// Returns one block of texels and its margin, with random colours. Each block-sized patch has circles of
/// confusion around a random radius of its own. In some cases all are opaque, or most are plain.
SharpTexels random_texels(Random& random, Size block) {
    const ImageOf<float> plane = reduced_plane(block, 1, 32);
    SharpTexels sharp{{plane, plane, plane, plane}, plane, plane};
    const double usual = random.between(-6, 6);
    const bool is_opaque = random.chance(0.5);
    const bool is_plain = random.chance(0.4);
    for (const Rect patch : divided(plane.area(), block)) {
        const bool is_usual = random.chance(0.93);
        const double middle = is_usual ? usual : random.between(-12, 12);
        const double noise = is_plain && is_usual ? 0 : 1;
        for (const Rect texel : divided(patch, {1, 1})) {
            for (ImageOf<float>& light : sharp.light) {
                *light.at(texel.left, texel.top) = static_cast<float>(1 - noise * random.unit());
            }
            *sharp.light[3].at(texel.left, texel.top) =
                is_opaque ? 1 : *sharp.light[0].at(texel.left, texel.top);
            const auto circle = static_cast<float>(middle + noise * random.between(-0.1, 0.1));
            *sharp.circles.at(texel.left, texel.top) = circle;
            *sharp.densities.at(texel.left, texel.top) = 1 / (1 + circle * circle);
        }
    }
    return sharp;
}

/// Checks the blur that leaves samples out against one that takes them all.
template <class Pixel> void expect_same_blur_from_fewer_samples() {
    const Rect block = Rect::of(blur_block);
    Random random(5);
    std::array<int, 3> shortcuts{};
    for (int round = 0; round < 60; ++round) {
        const SharpTexels sharp = random_texels(random, block.size());
        const auto summary_of = [&sharp](Rect patch) {
            BlockSummary summary;
            summarize(sharp, patch, {sharp, patch}, summary);
            return summary;
        };
        Neighbourhood around;
        for (const Rect patch : divided(sharp.circles.area(), block.size())) {
            const int across = std::max({patch.left - block.right + 1, 1 - patch.right, 0});
            const int down = std::max({patch.top - block.bottom + 1, 1 - patch.bottom, 0});
            around.add<Pixel>(summary_of(block), summary_of(patch),
                              static_cast<float>(std::hypot(across, down)));
        }
        std::vector<ImageOf<float>> few(blurred_planes<Pixel>, ImageOf<float>(block));
        std::vector<ImageOf<float>> all = few;
        blur_discs<Pixel>(sharp, block, around, few);
        blur_discs<Pixel>(sharp, block, {widest_reach - 1, true, false, false}, all);
        EXPECT_TRUE(few == all) << round;
        shortcuts[0] += around.has_foreground ? 0 : 1;
        shortcuts[1] += around.is_opaque ? 1 : 0;
        shortcuts[2] += around.is_uniform ? 1 : 0;
    }
    EXPECT_GT(std::ranges::min(shortcuts), 0);
}

TEST(Stages, TheDiscBlurLeavesOutOnlySamplesThatAddNothing) {
    expect_same_blur_from_fewer_samples<Color>();
    expect_same_blur_from_fewer_samples<LinearRgba>();
}

} // namespace
} // namespace seedreel
