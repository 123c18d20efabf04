#include "scene/scene.hpp"

#include "params/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace seedreel {
namespace {

bool has_key(const Keys& keys, const std::string& name) {
    return std::ranges::find(keys, name, &Key::name) != keys.end();
}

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
                 : fmt::format(R"(the key "kind" is missing; put kind = {} above the first table)",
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

void read_top_level(const Value& root, Scene& scene, Kinds kinds, Diagnostics& errors) {
    Keys keys = scene.settings.keys();
    const Field read_elsewhere{"", {}, [](const Value&) {}, {}};
    keys.push_back({"format", read_elsewhere, ""});
    keys.push_back({"kind", read_elsewhere, ""});
    for (const Kind& kind : kinds) {
        if (!scene.model || kind.name == scene.kind) {
            keys.push_back({std::string(kind.name), read_elsewhere, ""});
        }
    }
    read_table(root, keys, "", errors, [&](const std::string& key) -> std::string {
        if (scene.model && has_key(scene.model->keys(), key)) {
            return fmt::format("it belongs in the table [{0}], or in a flag as {0}.{1}", scene.kind, key);
        }
        const bool is_kind = std::ranges::find(kinds, key, &Kind::name) != kinds.end();
        return is_kind ? fmt::format("this scene's kind is {0}, so its table is [{0}]", scene.kind) : "";
    });
}

} // namespace

Fraction Scene::time_at(const Fraction& offset) const {
    const Fraction time = settings.start + offset;
    return settings.loop ? time.modulo(settings.duration) : time;
}

Scene Scene::with_seed(std::int64_t seed) const {
    Scene scene = *this;
    scene.settings.seed = seed;
    return scene;
}

std::vector<Conflict> Scene::conflicts(const Fraction& offset) const {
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
    return model->conflicts(settings, settings.loop ? settings.duration : latest);
}

Value Scene::recipe(const std::optional<Fraction>& at) const {
    Settings shown = settings;
    shown.at = at;
    Value::Table members{{"format", scene_format}, {"kind", kind}};
    const Value common = write_table(shown.keys());
    std::ranges::copy(*common.as<Value::Table>(), std::back_inserter(members));
    members.push_back({kind, write_table(model->keys())});
    return members;
}

Scene load_scene(Document document, std::span<const Edit> edits, Kinds kinds, Diagnostics& warnings) {
    Value& root = document.root;
    Diagnostics& errors = document.errors;
    for (const Edit& edit : edits) {
        attempt(errors, edit.value.where(), [&] { apply(edit, root); });
    }
    check_format(root);

    Scene scene;
    Diagnostics model_errors;
    if (const Kind* kind = find_kind(root, kinds, errors)) {
        scene.kind = kind->name;
        scene.model = kind->make_model();
        if (const Value* table = root.find(scene.kind)) {
            read_table(*table, scene.model->keys(), scene.kind + '.', model_errors,
                       [&](const std::string& key) {
                           return has_key(scene.settings.keys(), key)
                                      ? "it belongs at the top, above the first table"
                                      : "";
                       });
        }
        scene.settings.size = scene.model->default_size();
    }
    read_top_level(root, scene, kinds, errors);
    errors.insert(errors.end(), model_errors.begin(), model_errors.end());
    throw_if_any(errors);

    for (const Conflict& conflict : scene.conflicts(scene.settings.at.value_or(0))) {
        errors.push_back({place_of(root, conflict.key), conflict.message});
    }
    throw_if_any(errors);
    if (const Value* table = root.find(scene.kind)) {
        std::ranges::copy(unused_keys(*table, scene.model->keys(), scene.kind + '.'),
                          std::back_inserter(warnings));
    }
    return scene;
}

std::string recipe_text(const Value& recipe) {
    std::string text;
    for (const Member& member : *recipe.as<Value::Table>()) {
        if (const auto* table = member.value.as<Value::Table>()) {
            text += fmt::format("\n[{}]\n{}", member.key, recipe_text(*table));
        } else {
            text += fmt::format("{} = {}\n", member.key, to_toml(member.value));
        }
    }
    return text;
}

} // namespace seedreel
