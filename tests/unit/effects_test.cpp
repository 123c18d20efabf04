// Changes every key in turn, and checks that nothing changes which the key declares that it cannot affect.

#include "render/frame_renderer.hpp"
#include "scene/effects.hpp"
#include "unit/test_scenes.hpp"

#include <gtest/gtest.h>

#include <set>

namespace seedreel {
namespace {

const std::string corpus = SEEDREEL_TESTS "/fuzz/corpus/";
const Words solid_worms{"worms.style=solid", "worms.count=4", "worms.environment=arcade"};

/// Loads the scene with one key changed, trying values until the key takes one.
std::optional<Scene> with_other_value(const std::string& name, const Words& assignments, const Scene& base,
                                      const Key& key) {
    Words values;
    if (const Value* choices = key.field.schema.find("enum")) {
        std::ranges::transform(*choices->as<Value::List>(), std::back_inserter(values), to_toml);
    }
    values.insert(values.end(), {"true",
                                 "false",
                                 "0.4",
                                 "5",
                                 "2",
                                 "90",
                                 "[0.3, 0.6]",
                                 "[1, 1, 1]",
                                 "red",
                                 "gallery",
                                 R"(["navy", "gold"])",
                                 "metal",
                                 "bold",
                                 "top",
                                 "10",
                                 "4:4:4",
                                 "h265",
                                 "ignore",
                                 corpus + "sound/beat.mp3",
                                 corpus + "picture/a.jpg",
                                 corpus + "captions/a.lrc",
                                 corpus + "font/arches.ttf",
                                 "latin1"});
    for (const std::string& value : values) {
        Words changed = assignments;
        changed.push_back(key.name + '=' + value);
        std::optional<Scene> scene;
        Diagnostics refusal;
        if (attempt(refusal, {}, [&] { scene = scene_with(name, changed); }) &&
            to_toml(scene->recipe()) != to_toml(base.recipe())) {
            return scene;
        }
    }
    return std::nullopt;
}

struct Rendered {
    Image frame;
    std::uint64_t state = 0;
};

/// Renders the image of one scene, with the front layers and the stamp of another.
Rendered render(FrameRenderer& renderer, std::span<const Scene> scenes, std::size_t image,
                std::size_t output) {
    const Settings& settings = scenes[image].settings;
    const Fraction offset(1, 5);
    const auto [frames, state] = renderer.render({image, settings.seed, offset, settings.size},
                                                 std::array{OutputRequest{output, offset}});
    return {Image(std::get<Plate<Color>>(frames.front()).image), state};
}

/// Checks the keys of a scene whose names begin with `prefix`. Returns the names of those that it changed.
std::set<std::string> expect_true_declarations(const std::string& name, Words assignments,
                                               const std::string& prefix) {
    assignments.insert(assignments.begin(), {"size=48x32", "start=3s", "duration=1s"});
    std::vector<Scene> scenes{scene_with(name, assignments)};
    Words names;
    Settings settings = scenes.front().settings;
    for (const Key& key : flattened(scenes.front().keys(settings))) {
        // A key that affects the motion may change anything, so there is nothing to check.
        if (key.name.starts_with(prefix) && key.is_used() && key.field.affects != Affects::motion) {
            if (auto changed = with_other_value(name, assignments, scenes.front(), key)) {
                scenes.push_back(std::move(*changed));
                names.push_back(key.name);
            }
        }
    }

    FrameRenderer renderer(test_mesa(), scenes);
    const Rendered base = render(renderer, scenes, 0, 0);
    for (std::size_t i = 1; i < scenes.size(); ++i) {
        const std::string& key = names[i - 1];
        const Affects effect = std::min(effect_of(scenes[0], key), effect_of(scenes[i], key));
        const Rendered changed = render(renderer, scenes, i, i);
        EXPECT_TRUE(effect == Affects::motion || changed.state == base.state) << name << ": " << key;
        EXPECT_TRUE(effect <= Affects::front_layers || changed.frame == base.frame) << name << ": " << key;
        if (effect > Affects::image || image_key(scenes[i]) == image_key(scenes[0])) {
            EXPECT_TRUE(render(renderer, scenes, 0, i).frame == changed.frame) << name << ": " << key;
        }
    }
    return {names.begin(), names.end()};
}

/// Checks the keys with a prefix in several scenes, which between them must use each one.
void expect_all_checked(const std::string& prefix, const std::vector<std::pair<std::string, Words>>& scenes) {
    std::set<std::string> checked;
    for (const auto& [name, assignments] : scenes) {
        checked.merge(expect_true_declarations(name, assignments, prefix));
    }
    const Scene scene = scene_with(scenes.front().first, scenes.front().second);
    Settings settings = scene.settings;
    for (const Key& key : flattened(scene.keys(settings))) {
        const bool is_layer = key.name.starts_with("layers");
        const bool needs_check =
            key.name.starts_with(prefix) && key.field.affects != Affects::motion && !is_layer;
        EXPECT_TRUE(!needs_check || checked.contains(key.name)) << key.name << " was never changed";
    }
}

TEST(Effects, TheKeysOfEachKindKeepToTheirDeclarations) {
    expect_all_checked("worms.", {{"worms", {}}, {"worms-silk", {}}, {"worms", solid_worms}});
    expect_all_checked("pipes.", {{"pipes",
                                   {"pipes.lighting=studio", "pipes.environment=arcade", "pipes.fittings=1",
                                    "pipes.camera=manual"}}});
    expect_all_checked("platform.", {{"platform", {}}, {"platform", {"platform.style=line"}}});
}

TEST(Effects, TheCommonKeysKeepToTheirDeclarations) {
    const std::string audio = "audio=" + corpus + "sound/beat.flac";
    expect_all_checked(
        "", {{"worms", {audio}}, {"worms-silk", {audio, "loop=true", "stamp=true"}}, {"worms", solid_worms}});
}

TEST(Effects, LayersAndReactionsCarryAKeyAsFarAsTheyAreUsed) {
    const std::string audio = "audio=" + corpus + "sound/beat.flac";
    const Words layers{audio,
                       "layers.words={captions='" + corpus + "captions/a.srt', height=0.3, backing='red'}",
                       "layers.photo={image='" + corpus + "picture/a.png', height=0.5}",
                       "layers.bars={spectrum=4}", "layers.sky={panel='navy', z=-1}"};
    EXPECT_GT(expect_true_declarations("worms", layers, "layers.").size(), 80U);
    for (const Words& uses : {layers,
                              {audio, "layers.bars={spectrum=4, z=-1}"},
                              {audio, "react=[{key='worms.thickness', amount=0.2}]"},
                              {audio, "react=[{key='lens.vignette', amount=1}]"}}) {
        EXPECT_TRUE(expect_true_declarations("worms", uses, "sound.").contains("sound.start"));
    }
    expect_true_declarations(
        "pipes", {"layers.a={panel='red', box=[0.5, 0.5]}", "pipes.camera=front", "pipes.avoid=a"},
        "layers.");
}

} // namespace
} // namespace seedreel
