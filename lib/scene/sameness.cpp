#include "scene/sameness.hpp"

#include "scene/false_layers.hpp"

namespace seedreel {
namespace {

/// Whether anything in the picture follows the sound or the output's own clock.
bool picture_runs_on(const Scene& scene) {
    const Settings& settings = scene.settings;
    const auto is_of_picture = [&settings](const Reaction& reaction) {
        const auto path = split(reaction.key, '.');
        return path.front() != "layers" || settings.is_ever_behind(std::string(path[1]));
    };
    return (!settings.audio.empty() && std::ranges::any_of(settings.reactions, is_of_picture)) ||
           scene.has_shots_following_audio() ||
           std::ranges::any_of(settings.layers, [&settings](const auto& entry) {
               return is_timed(entry.second) && settings.is_ever_behind(entry.first);
           });
}

} // namespace

std::string picture_key(const Scene& scene) {
    Value recipe = scene.recipe();
    const Words shaping = scene.model->shaping_layers();
    bool hears = picture_runs_on(scene);
    for (const auto& [name, layer] : scene.settings.layers) {
        if (std::ranges::count(shaping, name) > 0) {
            hears = hears || is_timed(layer);
        } else if (!scene.settings.is_ever_behind(name)) {
            recipe["layers"][name] = false;
        }
    }
    remove_false_layers(recipe);
    for (const char* key : {"seed", "stamp", "video", hears ? "" : "audio", hears ? "" : "sound"}) {
        recipe.erase(key);
    }
    // One that has lost all of a list is like one that never had it.
    std::erase_if(*recipe.as<Value::Table>(), [](const Member& own) {
        return to_toml(own.value) == "[]" || to_toml(own.value) == to_toml(Value());
    });
    return to_toml(recipe);
}

bool has_repeating_pictures(const Scene& scene) {
    return scene.settings.is_repeated() && !picture_runs_on(scene);
}

std::optional<std::string> stretch_key(const Scene& scene, const Fraction& from, const Fraction& to) {
    const Settings& settings = scene.settings;
    if (!settings.is_repeated() || settings.stamp || settings.reacts() || scene.has_shots_following_audio()) {
        return std::nullopt;
    }
    std::string key;
    for (const auto& [name, layer] : settings.layers) {
        if (!is_timed(layer)) {
            continue;
        }
        const FrameTime first = settings.time_at(from).with_audio_wrapped(settings.sound_period());
        if (!is_steady(layer, first, settings.time_at(to).with_audio_wrapped(settings.sound_period()))) {
            return std::nullopt;
        }
        key += visibility_at(layer, first) > 0 ? to_toml(content_at(layer, first).words) : "-";
    }
    return key;
}

} // namespace seedreel
