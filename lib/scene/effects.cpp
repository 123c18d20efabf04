#include "scene/effects.hpp"

#include "scene/load.hpp"
#include "scene/sequence.hpp"

namespace seedreel {
namespace {

/// Returns what a layer's keys affect, which depends on how the scene uses that layer.
Affects effect_of_layer(const Scene& scene, const std::string& layer) {
    Affects earliest = Affects::front_layers;
    for (const std::string& name : scene.settings.layer_and_dependents(layer)) {
        if (scene.is_shaped_by(name)) {
            return Affects::motion;
        }
        earliest = scene.settings.is_ever_behind(name) ? Affects::image : earliest;
    }
    return earliest;
}

/// Returns the earliest part of the work that a change of sound would affect, whether or not the scene has a
/// sound now.
Affects effect_of_sound(const Scene& scene) {
    // The stamp says whether the video has test tones, which a sound replaces.
    Affects earliest = scene.settings.stamp ? Affects::front_layers : Affects::sound;
    for (const Reaction& reaction : scene.settings.reactions) {
        // Looking a key up is slow, and any key outside the layers that can react is at least part of the
        // image.
        const bool is_of_layer = reaction.key.starts_with("layers.");
        earliest = std::min(earliest, is_of_layer ? effect_of(scene, reaction.key) : Affects::motion);
    }
    for (const auto& [name, layer] : scene.settings.layers) {
        if (layer.spectrum.bars || layer.captions.has_source()) {
            earliest = std::min(earliest, effect_of_layer(scene, name));
        }
    }
    // A shot's whole frame is part of the sequence's image.
    for (const Shot& shot : scene.shots()) {
        if (const Affects in_shot = effect_of_sound(shot.scene); in_shot != Affects::sound) {
            earliest = std::min({earliest, in_shot, Affects::image});
        }
    }
    return earliest;
}

Affects effect_of_length(const Scene& scene) {
    if (scene.settings.loop || scene.sequence) {
        return Affects::motion;
    }
    return scene.settings.stamp ? Affects::front_layers : Affects::length;
}

/// Returns what a key with this declaration really affects in this scene. A length or a sound can reach
/// further than it declares.
Affects effect_of(const Scene& scene, Affects declared) {
    if (declared == Affects::length) {
        return effect_of_length(scene);
    }
    return declared == Affects::sound ? effect_of_sound(scene) : declared;
}

} // namespace

Affects declared_effect(const Scene& scene, const std::string& name) {
    Settings settings;
    Keys keys = scene.keys(settings);
    std::ranges::move(flattened(keys), std::back_inserter(keys));
    auto key = std::ranges::find(keys, name, &Key::name);
    key = key != keys.end() ? key : std::ranges::find(keys, split(name, '.').front(), &Key::name);
    return key != keys.end() ? key->field.affects : Affects::motion;
}

Affects effect_of(const Scene& scene, const std::string& name) {
    const auto path = split(name, '.');
    if (path.front() != "layers") {
        return effect_of(scene, declared_effect(scene, name));
    }
    const bool is_known =
        path.size() > 2 && std::ranges::count(scene.settings.layers, path[1], &Layers::value_type::first) > 0;
    return is_known ? effect_of_layer(scene, std::string(path[1])) : Affects::motion;
}

std::string image_key(const Scene& scene) {
    // Each job has its own seed, so the seed is no part of the key.
    Value recipe = scene.with_seed(0).recipe();
    for (const auto& [name, layer] : scene.settings.layers) {
        if (effect_of_layer(scene, name) > Affects::image) {
            recipe["layers"][name] = false;
        }
    }
    remove_false_layers(recipe);
    Settings settings;
    for (const Key& key : settings.keys()) {
        // Outputs of different lengths are not planned together, so the length stays in the key.
        const Affects declared = key.field.affects;
        if (key.name != "layers" && declared != Affects::length &&
            effect_of(scene, declared) > Affects::image) {
            recipe.erase(key.name);
        }
    }
    // A list or a table that has lost all its members is the same as one that was never there.
    std::erase_if(*recipe.as<Value::Table>(), [](const Member& member) {
        return to_toml(member.value) == "[]" || to_toml(member.value) == to_toml(Value());
    });
    return to_toml(recipe);
}

bool has_repeating_images(const Scene& scene) {
    const Settings& settings = scene.settings;
    const bool follows_sound =
        (!settings.audio.empty() || settings.reacts() || scene.has_shots_following_audio()) &&
        effect_of_sound(scene) <= Affects::image;
    const auto follows_clock = [&scene](const auto& entry) {
        return is_timed(entry.second) && std::ranges::any_of(scene.settings.layer_and_dependents(entry.first),
                                                             [&](const std::string& name) {
                                                                 return scene.settings.is_ever_behind(name);
                                                             });
    };
    return settings.is_repeated() && !follows_sound && std::ranges::none_of(settings.layers, follows_clock);
}

std::optional<std::string> repetition_key(const Scene& scene, const Fraction& from, const Fraction& to) {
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
        // Even while it is hidden, a layer whose words change moves those that are placed against it.
        const bool moves_others = (layer.captions.cues || layer.letters.countdown) && layer.show &&
                                  settings.layer_and_dependents(name).size() > 1;
        if (moves_others ||
            !is_steady(layer, first, settings.time_at(to).with_audio_wrapped(settings.sound_period()))) {
            return std::nullopt;
        }
        key += visibility_at(layer, first) > 0 ? to_toml(content_at(layer, first).words) : "-";
    }
    return key;
}

} // namespace seedreel
