#include "scene/load.hpp"

#include "core/params/document.hpp"
#include "core/params/fields.hpp"
#include "post/layers/layer.hpp"
#include "post/layers/layout.hpp"
#include "scene/layer_assets.hpp"
#include "scene/warnings.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns a pointer to the value of a table's key if it exists and has the type T, and otherwise null.
template <class T> T* member_of(Value& table, std::string_view key) {
    return table.find(key) != nullptr ? table[key].as<T>() : nullptr;
}

/// Removes the keys that start with `prefix` from a table of overrides, which may be null. Returns whether
/// that has emptied the table.
bool empties(Value::Table* members, const std::string& prefix) {
    if (members == nullptr || members->empty()) {
        return false;
    }
    const std::vector<Override> overrides = read_overrides(*members);
    members->clear();
    for (const Override& entry : overrides) {
        if (!entry.key.starts_with(prefix)) {
            members->push_back({entry.key, entry.value, entry.value.where()});
        }
    }
    return members->empty();
}

void remove_mentions(Value& root, const std::string& name) {
    const std::string prefix = layer_prefix(name);
    if (auto* keyframes = member_of<Value::List>(root, "keyframes")) {
        Value::List kept;
        for (Value& table : *keyframes) {
            if (!empties(member_of<Value::Table>(table, "set"), prefix)) {
                kept.push_back(std::move(table));
            }
        }
        *keyframes = std::move(kept);
    }
    if (auto* reactions = member_of<Value::List>(root, "react")) {
        std::erase_if(*reactions, [&prefix](const Value& table) {
            return table.find("key") != nullptr && to_toml(*table.find("key")).starts_with('"' + prefix);
        });
    }
    empties(member_of<Value::Table>(root, "columns"), prefix);
    for (const char* key : {"avoid", "fill"}) {
        if (root.find("pipes") != nullptr && root["pipes"].find(key) != nullptr) {
            Value& names = root["pipes"][key];
            const auto is_named = [&name](const Value& item) { return to_toml(item) == to_toml(name); };
            if (auto* list = names.as<Value::List>()) {
                std::erase_if(*list, is_named);
            } else if (is_named(names)) {
                root["pipes"].erase(key);
            }
        }
    }
}

} // namespace

void remove_false_layers(Value& root) {
    const auto* layers = member_of<Value::Table>(root, "layers");
    for (const Member& layer : layers != nullptr ? *layers : Value::Table()) {
        // A flag gives its value as text.
        if (replaced(lowered(to_toml(layer.value)), "\"", "") == "false") {
            root["layers"].erase(layer.key);
            remove_mentions(root, layer.key);
        }
    }
}

namespace {

/// Returns whether the document has shots. Throws an InputError if it has a kind too.
bool has_shots(const Value& root) {
    if (const Value* shots = root.find("shots"); shots != nullptr && to_toml(*shots) != "[]") {
        if (root.find("kind") != nullptr) {
            throw InputError(shots->where(), "a scene has either a kind or shots; to use this scene in an "
                                             "edit, name it in a shot of another file");
        }
        return true;
    }
    return false;
}

/// Finds the kind that the document names. It returns null after adding an error.
const Kind* find_kind(const Value& root, Kinds kinds, Diagnostics& errors) {
    Words names;
    for (const Kind& kind : kinds) {
        names.emplace_back(kind.name);
    }
    const Value* value = root.find("kind");
    const Kind* found = nullptr;
    if (value != nullptr) {
        Field field = field::choice(names, [&](std::size_t index) { found = &kinds[index]; }, {});
        read_table(Value::Table{{"kind", *value}}, {{"kind", std::move(field), ""}}, "", errors);
    } else if (errors.empty()) {
        errors.push_back(
            {root.where(),
             root.find("case") != nullptr
                 ? "this is a golden suite, not a scene; run it with `seedreel check`"
                 : fmt::format(
                       R"(the key "kind" is missing; put kind = {} above the first table, or name a scene to start from with "extends". )"
                       "If this file is only for other scenes to extend, give the command one of those "
                       "scenes",
                       one_of(names))});
    }
    return found;
}

/// Returns advice on where a key belongs that was put at the top level by mistake, or an empty string.
std::string home_of(const std::string& key, const Scene& scene, Kinds kinds) {
    if (key == "extends") {
        return "it can stand only in a scene file, and not in a flag or a recipe";
    }
    if (scene.model && has_key(scene.model->keys(), key)) {
        return fmt::format("it belongs in the table [{0}], or in a flag as {0}.{1}", scene.kind->name, key);
    }
    const bool is_kind = std::ranges::find(kinds, key, &Kind::name) != kinds.end();
    if (is_kind && scene.kind == nullptr) {
        return "an edit has no kind of its own; put these keys in a shot's set";
    }
    return is_kind ? fmt::format("this scene's kind is {0}, so its table is [{0}]", scene.kind->name) : "";
}

/// Throws an InputError for a file that has no valid kind, with `errors` and any mistakes in its common keys.
[[noreturn]] void refuse_kindless(const Value& root, Kinds kinds, Diagnostics errors) {
    Settings settings;
    Keys keys = settings.keys();
    keys.insert(keys.end(), {leading_key("format", {}), leading_key("kind", {})});
    for (const Kind& kind : kinds) {
        keys.push_back(leading_key(std::string(kind.name), {}));
    }
    read_table(root, keys, "", errors);
    throw_if_any(std::move(errors));
    throw std::logic_error("a scene with no kind had no error");
}

/// Applies the overrides to the document, and returns a scene of the document's kind with default values. A
/// scene with shots gets no kind.
Scene begin_scene(Value& root, std::span<const Override> overrides, Kinds kinds, Diagnostics& errors) {
    remove_false_layers(root);
    for (const Override& entry : overrides) {
        attempt(errors, entry.value.where(), [&] { apply(entry, root); });
        remove_false_layers(root);
    }
    check_format(root);
    Scene scene;
    if (has_shots(root)) {
        return scene;
    }
    scene.kind = find_kind(root, kinds, errors);
    if (scene.kind == nullptr) {
        refuse_kindless(root, kinds, errors);
    }
    scene.model = scene.kind->make_model();
    return scene;
}

/// Reads the keys that decide the length of a beat, which must be known before any time in beats is read.
/// Mistakes in these keys are reported later, with the rest.
void read_tempo_keys(const Value& root, Settings& settings) {
    Value::Table early;
    for (const char* name : {"bpm", "fps", "loop"}) {
        if (const Value* value = root.find(name)) {
            early.push_back({name, *value});
        }
    }
    Diagnostics later;
    read_table(early, settings.keys(), "", later);
    const auto beats = root.find("duration") != nullptr ? beats_in(*root.find("duration")) : std::nullopt;
    if (!settings.bpm || !settings.loop || !beats || *beats == 0 || *beats * *settings.beat() > max_seconds) {
        return;
    }
    const Fraction exact = *beats * *settings.beat();
    settings.duration = std::max<std::int64_t>((exact * settings.fps).round(), 1) / settings.fps;
    settings.stretched_beats = settings.duration != exact ? beats : std::nullopt;
}

/// Removes a key from the document if its value is "audio", and returns the value's location. Otherwise it
/// returns nothing.
std::optional<std::string> take_if_audio(Value& root, const char* key) {
    const Value* value = root.find(key);
    if (value == nullptr || value->as<std::string>() == nullptr ||
        lowered(trimmed(*value->as<std::string>())) != "audio") {
        return std::nullopt;
    }
    std::string where = value->where();
    root.erase(key);
    return where;
}

/// Returns the length in whole frames that the value "audio" stands for, which is the sound's length after
/// `sound.start`. Throws InputError if there is no sound.
std::int64_t frames_of_sound(const Settings& settings, const char* key, const std::string& where) {
    if (!settings.sound) {
        throw InputError(
            where,
            fmt::format(R"({} = "audio" needs a sound; name one with audio = "FILE" or --audio FILE)", key));
    }
    return std::max<std::int64_t>(
        ((settings.sound->length - settings.sound_edit.start) * settings.fps).round(), 1);
}

void load_assets(Scene& scene, const Value& root, AssetStore& assets) {
    Settings& settings = scene.settings;
    Diagnostics errors;
    if (!settings.audio.empty()) {
        attempt(errors, {}, [&] { settings.sound = assets.sound(settings.audio); });
    }
    if (settings.sound && settings.sound_edit.start >= settings.sound->length) {
        errors.push_back({place_of(root, "sound.start"),
                          fmt::format("sound.start is past the end of the sound, at {:.2f} s",
                                      settings.sound->length.real())});
    }
    attempt(errors, {}, [&] { load_layers(settings, root, assets); });
    if (scene.model) {
        attempt(errors, {}, [&] { scene.model->load_assets(assets); });
    }
    throw_if_any(errors);
    for (const auto& [key, asset] : scene.assets()) {
        scene.files.push_back(asset.path);
    }
}

/// Removes from a shot's document the keys that describe a whole video, such as the sound and the stamp.
/// Throws InputError if the shot itself has shots.
void drop_keys_of_a_whole_video(Value& root) {
    if (const Value* shots = root.find("shots")) {
        throw InputError(shots->where(), "shots do not nest: this scene is itself a shot");
    }
    for (const Key& key : Settings().keys()) {
        if (key.field.scope == Scope::video) {
            root.erase(key.name);
        }
    }
}

void take_from_sequence(Settings& settings, const ShotSetting& shot) {
    if (!shot.sequence.audio.empty()) {
        settings.audio = shot.sequence.audio;
        settings.sound_edit = shot.sequence.sound_edit;
        settings.cue = shot.cue;
    }
}

void require_opaque_background_track(const Scene& scene) {
    std::vector<Override> changes;
    for (const KeyframeTable& table : scene.settings.keyframes) {
        changes.insert(changes.end(), table.set.begin(), table.set.end());
    }
    for (const Reaction& reaction : scene.settings.reactions) {
        changes.push_back({reaction.key, reaction.amount});
    }
    for (const auto& [key, value] : changes) {
        const auto* text = value.as<std::string>();
        if (key == "background" &&
            (scene.is_transparent() || (text != nullptr && lowered(trimmed(*text)) == "transparent"))) {
            throw InputError(value.where(), "background cannot be keyframed to or from transparent, since a "
                                            "video has alpha in every frame or in none");
        }
    }
}

/// Returns the envelopes that the scene's reactions follow. Returns null if no reaction follows the sound, or
/// there is no sound or no asset store.
Envelopes* envelopes_for_reactions(Settings& settings, AssetStore* assets, Diagnostics& warnings) {
    const auto first = std::ranges::find_if_not(settings.reactions, &Reaction::is_to_beat);
    if (first == settings.reactions.end() || assets == nullptr) {
        return nullptr;
    }
    if (settings.audio.empty()) {
        warnings.push_back(
            {first->where,
             R"(nothing reacts, since there is no sound; name one with audio = "FILE" or --audio FILE)"});
        return nullptr;
    }
    if (!settings.sound->is_exact) {
        warnings.push_back(
            {settings.audio.front().where,
             "this sound decodes a little differently on each processor, so the pictures that react "
             "to it may too; use WAV, FLAC, MP3 or AAC, with one rate throughout"});
    }
    return &assets->envelopes(settings.audio);
}

/// Throws an InputError if the scene's recipe is too long to store. Only keyframes and shots can make it so
/// long.
void require_storable(const Scene& scene, const Value& root) {
    constexpr std::size_t always_fit = 16;
    if ((scene.settings.keyframes.size() > always_fit || scene.sequence) &&
        to_toml_file(scene.recipe()).size() > max_recipe_bytes) {
        throw InputError(
            place_of(root, scene.sequence ? "shots" : "keyframes"),
            fmt::format("with every key written out, this scene's recipe is past the limit of {} MiB; use "
                        "fewer keyframes or shots",
                        max_recipe_bytes >> 20U));
    }
}

void add_animation(Scene& scene, AssetStore* assets, Diagnostics& warnings) {
    Settings& settings = scene.settings;
    Scene scratch;
    scratch.kind = scene.kind;
    scratch.model = scene.kind != nullptr ? scene.kind->make_model() : nullptr;
    scratch.settings.layers = settings.layers;
    const TrackContext context{flattened(scene.keys(settings)), flattened(scratch.keys(scratch.settings)),
                               settings.loop_length()};
    Diagnostics errors;
    attempt(errors, {}, [&] { require_opaque_background_track(scene); });
    attempt(errors, {}, [&] { settings.keyframed = make_tracks(settings.keyframes, context, warnings); });
    settings.animation = settings.keyframed;
    attempt(errors, {}, [&] {
        Envelopes silence;
        Envelopes* envelopes = envelopes_for_reactions(settings, assets, warnings);
        add_reactions(settings, context, envelopes != nullptr ? *envelopes : silence, warnings);
    });
    throw_if_any(errors);
}

/// Makes the reactions of some shots follow a loop of the sound. Which shots need that depends on the length
/// of the whole sequence, which is known only after they are all loaded.
void loop_audio_of_shots(Scene& scene, AssetStore* assets) {
    for (std::size_t i = 0; i < scene.shots().size(); ++i) {
        Scene& shot = scene.sequence->shots[i].scene;
        shot.settings.audio_loop =
            shot.settings.reacts() ? scene.sequence->audio_loop(scene.settings, i) : std::nullopt;
        if (Diagnostics already_given; shot.settings.audio_loop) {
            add_animation(shot, assets, already_given);
        }
    }
}

/// Returns the location at which to report a conflict. If a built-in scene cannot loop, the cause is the
/// user's change to its timing.
std::string place_of_conflict(const Value& root, const Conflict& conflict) {
    return conflict.message.starts_with("cannot loop")
               ? place_to_blame(root, {conflict.key, "loop", "duration", "fps"})
               : place_of(root, conflict.key);
}

} // namespace

void check_format(const Value& root) {
    if (const Value* format = root.find("format")) {
        const auto number = located(format->where(), [&] { return read_integer(*format, 1, INT32_MAX); });
        if (number > scene_format) {
            throw InputError(
                format->where(),
                fmt::format(
                    "this scene has format {}, and this seedreel reads up to format {}; upgrade seedreel",
                    number, scene_format));
        }
    }
}

Scene blank_scene(Value& root, std::span<const Override> overrides, Kinds kinds) {
    Diagnostics errors;
    Scene scene = begin_scene(root, overrides, kinds, errors);
    if (const Value* columns = root.find("columns")) {
        scene.settings.columns = located(columns->where(), [&] { return read_overrides(*columns); });
    }
    if (const auto* layers = root["layers"].as<Value::Table>()) {
        for (const Member& layer : *layers) {
            read_table(layer.value, scene.settings.layers.emplace_back(layer.key, Layer()).second.keys(), "",
                       errors);
        }
    }
    return scene;
}

Scene load_scene(Value root, std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings,
                 AssetStore* assets, const ShotSetting* as_shot) {
    Diagnostics errors;
    Scene scene = begin_scene(root, overrides, kinds, errors);
    Settings& settings = scene.settings;
    if (as_shot != nullptr) {
        drop_keys_of_a_whole_video(root);
    }
    read_tempo_keys(root, settings);
    const auto duration_of_sound = take_if_audio(root, "duration");
    const auto repeats_of_sound = take_if_audio(root, "repeat");
    root.set_beat(settings.beat());
    const Keys keys = scene.keys(settings);
    read_table(root, keys, "", errors, [&](const std::string& key) { return home_of(key, scene, kinds); });
    throw_if_any(errors);

    layout_order(settings.layers, [&root](const std::string& key) { return place_of(root, key); });
    if (root.find("size") == nullptr) {
        settings.size = scene.defaults().size;
    }
    if (as_shot != nullptr) {
        take_from_sequence(settings, *as_shot);
    }
    if (assets != nullptr) {
        load_assets(scene, root, *assets);
    }
    if (scene.kind == nullptr) {
        load_shots(scene, kinds, warnings, assets);
        settings.duration = root.find("duration") != nullptr ? settings.duration : scene.sequence->length();
    }
    if (duration_of_sound) {
        settings.duration = frames_of_sound(settings, "duration", *duration_of_sound) / settings.fps;
    }
    if (repeats_of_sound) {
        const std::int64_t frames = frames_of_sound(settings, "repeat", *repeats_of_sound);
        settings.repeat =
            Fraction(frames, std::max<std::int64_t>((settings.duration * settings.fps).round(), 1));
    }
    if (as_shot == nullptr && settings.loop && !settings.is_repeated()) {
        settings.audio_loop = {settings.audio_start(), settings.duration};
    }
    loop_audio_of_shots(scene, assets);
    if (!settings.keyframes.empty() || !settings.reactions.empty()) {
        add_animation(scene, assets, warnings);
        require_drawable_texts(settings);
    }
    mark_animated_places(settings);
    require_storable(scene, root);
    warn_of_surprises(root, overrides, settings, warnings);
    if (as_shot == nullptr) {
        warn_of_cut_endings(root, scene, warnings);
    }
    warn_of_captions(scene, as_shot != nullptr, warnings);
    for (const Conflict& conflict : scene.conflicts(scene.settings.at.value_or(0))) {
        (conflict.is_warning ? warnings : errors)
            .push_back({place_of_conflict(root, conflict), conflict.message, conflict.key});
    }
    throw_if_any(errors);
    std::ranges::copy(unused_keys(root, keys, ""), std::back_inserter(warnings));
    return scene;
}

} // namespace seedreel
