#include "scene/load_shots.hpp"

#include "core/system/interrupt.hpp"
#include "scene/load.hpp"
#include "scene/source.hpp"
#include "scene/warnings.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {
namespace {

/// Returns the length of a shot's transition in seconds, which is 0 for a cut. The default is half a second,
/// or the shot's length if that is less. Throws InputError if a given time is longer than the shot.
Fraction transition_time_of(const ShotKeys& shot) {
    if (shot.transition == ShotTransition::cut) {
        return 0;
    }
    if (shot.transition_time && shot.duration && *shot.transition_time > *shot.duration) {
        throw InputError(fmt::format("this transition takes {}, which is longer than its shot's {}",
                                     time_text(*shot.transition_time), time_text(*shot.duration)));
    }
    return shot.transition_time.value_or(std::min(Fraction(1, 2), shot.duration.value_or(1)));
}

/// Opens the scene that a shot names. A user who names a photo is told how to show one.
Source open_shot_source(const std::string& name, const Path& folder) {
    const Words photo_extensions{"png", "jpg", "jpeg", "webp", "gif", "heic", "heif", "avif", "svg"};
    if (std::error_code error; std::ranges::count(photo_extensions, extension_of(name)) == 0 ||
                               !std::filesystem::exists(folder / name, error)) {
        return Source::open(name, folder);
    }
    std::optional<Source> source;
    Diagnostics no_recipe;
    attempt(no_recipe, {}, [&] { source = Source::open(name, folder); });
    if (!source || source->origin != Source::Origin::recipe) {
        throw InputError(fmt::format(
            R"({} holds no recipe, so it is not a scene; to show a photo in a shot, make it an image layer: )"
            R"(scene = "blank" with set = {{ "layers.photo.image" = {}, "layers.photo.fit" = "cover" }})",
            in_quotes(name), to_toml(name)));
    }
    return *source;
}

/// Returns the keys that a sequence sets in a shot, each with the location `where`. The shot's stored recipe
/// leaves them out.
std::vector<Override> overrides_from_sequence(const ShotSetting& setting, const std::string& where) {
    const Settings& sequence = setting.sequence;
    std::vector<Override> overrides;
    overrides.push_back(make_override("size", size_text(sequence.size), where));
    overrides.push_back(make_override("fps", sequence.fps.text(), where));
    if (sequence.bpm) {
        overrides.push_back(make_override("bpm", sequence.bpm->text(), where));
        // In a silent sequence, a shot counts time from its own start, so its first beat is the next after
        // that.
        const Fraction from_start = sequence.first_beat - (sequence.audio.empty() ? setting.cue : 0);
        overrides.push_back(make_override(
            "first_beat", time_text(from_start < 0 ? from_start.modulo(*sequence.beat()) : from_start),
            where));
    }
    if (sequence.supersample > 1) {
        overrides.push_back(make_override("supersample", std::to_string(sequence.supersample), where));
    }
    return overrides;
}

Scene load_shot(const ShotKeys& shot, const ShotSetting& setting, const std::optional<Color>& background,
                Kinds kinds, Diagnostics& warnings, AssetStore* assets) {
    std::vector<Override> overrides = shot.set;
    std::ranges::copy(overrides_from_sequence(setting, shot.where), std::back_inserter(overrides));
    if (background) {
        overrides.push_back(make_override("background", color_text(*background), shot.where));
    }
    const auto* name = shot.source.as<std::string>();
    if (name == nullptr) {
        return load_scene(shot.source, overrides, kinds, warnings, assets, &setting);
    }
    const Origin origin = shot.source.origin();
    if (origin.is_recipe || assets == nullptr || *name == "-") {
        throw InputError(shot.source.where(),
                         *name == "-" ? "a shot cannot be standard input"
                                      : "a recipe holds each shot's scene, and cannot name another file");
    }
    const Source source = located(shot.source.where(), [&] {
        return origin.is_built_in ? Source::built_in(*name) : open_shot_source(*name, origin.folder);
    });
    return source.load(overrides, kinds, warnings, *assets, &setting);
}

/// Returns the part of a shot's recipe that the sequence's recipe stores: all but the keys that the sequence
/// decides.
Value recipe_of_shot(const Scene& scene, const Settings& sequence) {
    Value recipe = scene.recipe();
    recipe.erase("format");
    for (const Key& key : Settings().keys()) {
        if (key.field.scope != Scope::scene) {
            recipe.erase(key.name);
        }
    }
    for (const Override& entry : overrides_from_sequence({sequence, Fraction(0)}, "")) {
        recipe.erase(entry.key);
    }
    return recipe;
}

} // namespace

void load_shots(Scene& scene, Kinds kinds, Diagnostics& warnings, AssetStore* assets) {
    Settings& settings = scene.settings;
    for (const ShotKeys& keys : settings.shots) {
        warn_of_ignored_shot_keys(keys, settings, warnings);
    }
    const auto load_all = [&](const std::function<std::optional<Color>(std::size_t)>& background_of) {
        std::vector<Shot> shots;
        Diagnostics errors;
        Fraction start = 0;
        for (std::size_t i = 0; i < settings.shots.size(); ++i) {
            throw_if_interrupted();
            ShotKeys& keys = settings.shots[i];
            attempt(errors, keys.where, [&] {
                Scene shown = load_shot(keys, {settings, start - settings.start}, background_of(i), kinds,
                                        warnings, assets);
                keys.duration = keys.duration.value_or(shown.settings.duration);
                keys.transition_time = transition_time_of(keys);
                shots.push_back({std::move(shown), start, *keys.duration, keys.transition,
                                 *keys.transition_time, keys.angle, keys.where});
                start = start + *keys.duration;
                if (start > max_seconds) {
                    throw InputError("the shots would run past the limit of 24 hours");
                }
            });
        }
        throw_if_any(errors);
        return shots;
    };
    std::vector<Shot> shots = load_all([&](std::size_t) { return settings.background.from; });
    // A video has alpha either always or never, so a transparent shot among opaque ones is shown on black.
    const auto is_clear = [](const Shot& shot) { return shot.scene.is_transparent(); };
    if (std::ranges::all_of(shots, is_clear)) {
        settings.background.from = transparent;
    } else if (std::ranges::any_of(shots, is_clear)) {
        shots = load_all(
            [&](std::size_t i) { return is_clear(shots[i]) ? std::optional(rgb(0)) : std::nullopt; });
    }
    for (std::size_t i = 0; i < shots.size(); ++i) {
        settings.shots[i].source = recipe_of_shot(shots[i].scene, settings);
        settings.shots[i].set.clear();
        std::ranges::copy(shots[i].scene.files, std::back_inserter(scene.files));
    }
    scene.sequence = std::make_shared<Sequence>(Sequence{std::move(shots)});
}

} // namespace seedreel
