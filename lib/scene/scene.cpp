#include "scene/scene.hpp"

#include "core/params/fields.hpp"
#include "post/stamp/code.hpp"
#include "scene/sequence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel {

Key leading_key(std::string name, const Value& value) {
    return {std::move(name), {"", {}, [](const Value&) {}, [value] { return value; }}, ""};
}

Color Scene::background_at(const FrameTime& time) const {
    AutoColor color = settings.background;
    if (const auto track = settings.animation.find("background")) {
        track->at(time.scene.real(), settings.animation.sync.shift_at(time))
            .apply(field::automatic(color, field::color));
    }
    return resolve(color, defaults().background);
}

Scene Scene::with_seed(std::int64_t seed) const {
    Scene scene = *this;
    scene.settings.seed = seed;
    return scene;
}

NamedAssets Scene::assets() const {
    NamedAssets all = settings.assets();
    std::ranges::move(model ? model->assets() : NamedAssets(), std::back_inserter(all));
    return all;
}

std::span<const Shot> Scene::shots() const { return sequence ? sequence->shots : std::span<const Shot>(); }

bool Scene::has_shots_following_audio() const {
    return std::ranges::any_of(shots(), [](const Shot& shot) { return shot.scene.settings.follows_audio(); });
}

std::vector<Conflict> Scene::conflicts(const Fraction& offset) const {
    if (settings.repeat != 1 && !settings.loop) {
        return {{"repeat", "only a loop can repeat; set loop = true, or add --loop"}};
    }
    if (settings.loop && settings.duration.real() * settings.repeat.real() > max_seconds) {
        return {{"repeat", "the repeats would run past the limit of 24 hours"}};
    }
    const Fraction latest = settings.start + std::max(offset, settings.duration);
    if (latest > max_seconds) {
        return {{"start", fmt::format("the scene would run to {}, past the limit of 24 hours of scene time",
                                      time_text(latest))}};
    }
    if (settings.loop && !(settings.duration * settings.fps).is_whole()) {
        return {{"loop", fmt::format("cannot loop: {} at {} fps is not a whole number of frames, so the last "
                                     "step would be uneven; use a duration of {}",
                                     time_text(settings.duration), settings.fps.text(),
                                     time_text(settings.frame_count() / settings.fps))}};
    }
    if (std::max(settings.size.width, settings.size.height) * settings.supersample > max_side) {
        return {
            {"supersample",
             fmt::format("supersample x the frame's longer side is past the limit of {}; lower one of them",
                         max_side)}};
    }
    if (constexpr std::size_t most = 4 * max_pixels; settings.layers.size() * settings.size.area() > most) {
        return {
            {"layers",
             fmt::format("layers x pixels is {}, past the limit of {}; use fewer layers or a smaller size",
                         settings.layers.size() * settings.size.area(), most)}};
    }
    const Fraction end = settings.loop ? settings.duration : latest;
    std::vector<Conflict> found =
        sequence ? sequence->conflicts(settings, end) : model->conflicts(settings, end);
    if (model && model->depth() == Depth::none && settings.strongest_lens().aperture > 0) {
        found.push_back(
            {"lens.aperture",
             fmt::format("lens.aperture is ignored: all that this {} scene shows is at one distance",
                         kind->name),
             true});
    }
    if (settings.stamp && stamp_cell(settings.size) < least_stamp_cell) {
        found.push_back({"stamp",
                         fmt::format("at {}, the stamp is too small for `verify` to read; use 160x90 or more",
                                     size_text(settings.size)),
                         true});
    }
    return found;
}

Keys Scene::keys(Settings& shown) const {
    Keys keys{leading_key("format", scene_format), leading_key("kind", kind != nullptr ? kind->name : "")};
    std::ranges::move(shown.keys(), std::back_inserter(keys));
    if (kind == nullptr) {
        keys[1].field.write = [] { return std::nullopt; };
        return keys;
    }
    const auto misplaced = [](const std::string& key) {
        return has_key(Settings().keys(), key) ? "it belongs at the top, above the first table" : "";
    };
    const std::string table(kind->name);
    keys.push_back({table, field::table(table, [this] { return model->keys(); }, misplaced), ""});
    return keys;
}

Value Scene::recipe(const std::optional<Fraction>& at) const {
    Settings shown = settings;
    shown.at = at;
    return write_table(keys(shown));
}

} // namespace seedreel
