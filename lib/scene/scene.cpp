#include "scene/scene.hpp"

#include "params/fields.hpp"

#include <fmt/format.h>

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

/// Says where a key belongs that stands at the top level by mistake.
std::string home_of(const std::string& key, const Scene& scene, Kinds kinds) {
    if (has_key(scene.model->keys(), key)) {
        return fmt::format("it belongs in the table [{0}], or in a flag as {0}.{1}", scene.kind->name, key);
    }
    const bool is_kind = std::ranges::find(kinds, key, &Kind::name) != kinds.end();
    return is_kind ? fmt::format("this scene's kind is {0}, so its table is [{0}]", scene.kind->name) : "";
}

/// A key that has been read already, since it decides how the others are.
Key leading_key(std::string name, const Value& value) {
    return {std::move(name), {"", {}, [](const Value&) {}, [value] { return value; }}, ""};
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

Keys Scene::keys(Settings& shown) const {
    Keys keys{leading_key("format", scene_format), leading_key("kind", kind->name)};
    std::ranges::move(shown.keys(), std::back_inserter(keys));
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
    const Keys keys = scene.keys(scene.settings);
    read_table(root, keys, "", errors, [&](const std::string& key) { return home_of(key, scene, kinds); });
    throw_if_any(errors);
    if (root.find("size") == nullptr) {
        scene.settings.size = scene.model->defaults().size;
    }

    for (const Conflict& conflict : scene.conflicts(scene.settings.at.value_or(0))) {
        errors.push_back({place_of(root, conflict.key), conflict.message});
    }
    throw_if_any(errors);
    std::ranges::copy(unused_keys(root, keys, ""), std::back_inserter(warnings));
    return scene;
}

} // namespace seedreel
