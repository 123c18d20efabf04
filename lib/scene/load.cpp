#include "scene/load.hpp"

#include "params/fields.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Null after adding an error.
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
                       R"(the key "kind" is missing; put kind = {} above the first table, or name a scene to start from with "extends")",
                       one_of(names))});
    }
    return found;
}

std::string place_of(const Value& root, const std::string& dotted_key) {
    const Value* value = &root;
    for (const std::string_view key : split(dotted_key, '.')) {
        value = value->find(key) != nullptr ? value->find(key) : value;
    }
    return value->where();
}

/// Says where a key belongs that stands at the top level by mistake.
std::string home_of(const std::string& key, const Scene& scene, Kinds kinds) {
    if (key == "extends") {
        return "it can stand only in a scene file, and not in a flag or a recipe";
    }
    if (has_key(scene.model->keys(), key)) {
        return fmt::format("it belongs in the table [{0}], or in a flag as {0}.{1}", scene.kind->name, key);
    }
    const bool is_kind = std::ranges::find(kinds, key, &Kind::name) != kinds.end();
    return is_kind ? fmt::format("this scene's kind is {0}, so its table is [{0}]", scene.kind->name) : "";
}

/// Reports what else is wrong with a file that has no valid kind.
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

/// Reads the keys that give a beat its length, ahead of the times that may be in beats. Their mistakes are
/// found later, with the rest.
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

void add_animation(Scene& scene, Diagnostics& warnings) {
    Diagnostics errors;
    for (const KeyframeTable& table : scene.settings.keyframes) {
        for (const Edit& edit : table.set) {
            const auto* text = edit.value.as<std::string>();
            if (edit.key == "background" &&
                (scene.is_transparent() || (text != nullptr && lowered(trimmed(*text)) == "transparent"))) {
                errors.push_back({edit.value.where(),
                                  "background cannot be keyframed to or from transparent, since a "
                                  "video has alpha either always or never"});
            }
        }
    }
    Scene scratch;
    scratch.kind = scene.kind;
    scratch.model = scene.kind->make_model();
    const TrackContext context{flattened(scene.keys(scene.settings)),
                               flattened(scratch.keys(scratch.settings)), scene.settings.loop_length()};
    attempt(errors, {},
            [&] { scene.settings.animation = make_tracks(scene.settings.keyframes, context, warnings); });
    throw_if_any(errors);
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

Scene load_scene(Value root, std::span<const Edit> edits, Kinds kinds, Diagnostics& warnings) {
    Diagnostics errors;
    for (const Edit& edit : edits) {
        attempt(errors, edit.value.where(), [&] { apply(edit, root); });
    }
    check_format(root);

    Scene scene;
    scene.kind = find_kind(root, kinds, errors);
    if (scene.kind == nullptr) {
        refuse_kindless(root, kinds, std::move(errors));
    }
    scene.model = scene.kind->make_model();
    read_tempo_keys(root, scene.settings);
    root.set_beat(scene.settings.beat());
    const Keys keys = scene.keys(scene.settings);
    read_table(root, keys, "", errors, [&](const std::string& key) { return home_of(key, scene, kinds); });
    throw_if_any(errors);
    if (root.find("size") == nullptr) {
        scene.settings.size = scene.model->defaults().size;
    }
    if (!scene.settings.keyframes.empty()) {
        add_animation(scene, warnings);
    }

    for (const Conflict& conflict : scene.conflicts(scene.settings.at.value_or(0))) {
        (conflict.is_warning ? warnings : errors).push_back({place_of(root, conflict.key), conflict.message});
    }
    throw_if_any(errors);
    std::ranges::copy(unused_keys(root, keys, ""), std::back_inserter(warnings));
    return scene;
}

} // namespace seedreel
