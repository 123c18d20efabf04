#include "scene/recipe.hpp"

#include "scene/load.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace seedreel {

namespace {

/// Returns the names of the layers that both recipes have, in the order of `recipe`.
Words shared_layers(const Value& recipe, const Value& other) {
    Words names;
    const Value* layers = recipe.find("layers");
    const Value* others = other.find("layers");
    if (layers != nullptr && others != nullptr && layers->as<Value::Table>() != nullptr) {
        for (const Member& layer : *layers->as<Value::Table>()) {
            if (others->find(layer.key) != nullptr) {
                names.push_back(layer.key);
            }
        }
    }
    return names;
}

} // namespace

Value upgraded_recipe(const Value& stored, Kinds kinds) {
    try {
        Diagnostics warnings;
        const Scene scene = load_scene(stored, {}, kinds, warnings);
        return scene.recipe(scene.settings.at);
    } catch (const InputError&) {
        return stored;
    }
}

std::vector<Difference> recipe_differences(const Value& stored, const Value& current, Kinds kinds) {
    std::vector<Difference> found =
        differences(to_toml(stored) == to_toml(current) ? stored : upgraded_recipe(stored, kinds), current);
    // The order matters, because layers with the same z are drawn in the order of the file.
    if (const Words before = shared_layers(stored, current), now = shared_layers(current, stored);
        before != now) {
        found.push_back({"the layers' order", to_toml(list_of(before)), to_toml(list_of(now))});
    }
    // If the kinds differ, the other differences are not worth reporting.
    if (const auto kind = std::ranges::find(found, "kind", &Difference::key); kind != found.end()) {
        return {*kind};
    }
    return found;
}

std::string differences_text(const std::vector<Difference>& found, std::string_view there,
                             std::string_view here) {
    Words parts;
    for (const Difference& difference : found) {
        parts.push_back(fmt::format("{} is {} {} and {} {}", difference.key, difference.before, there,
                                    difference.now, here));
    }
    return joined(parts, ", ");
}

std::string annotated_scene(const Scene& scene) {
    Settings settings = scene.settings;
    const Keys keys = scene.keys(settings);
    // The first two are the format and the kind, which need no comment.
    return to_toml_file(write_table({keys.begin(), keys.begin() + 2})) +
           annotated_table({keys.begin() + 2, keys.end()});
}

Value scene_schema(Kinds kinds) {
    Settings settings;
    Value common = table_schema(settings.keys());
    Value::List names;
    for (const Kind& kind : kinds) {
        names.emplace_back(kind.name);
    }
    Value::Table properties{
        {"format", Value::Table{{"const", scene_format},
                                {"description", "The version of the file format (1)"},
                                {"default", 1}}},
        {"kind",
         Value::Table{{"enum", names},
                      {"description", "Which simulation to run. Its keys go in a table of the same name "
                                      "(required, unless the scene extends another or has shots)"}}},
        {"extends",
         Value::Table{
             {"type", Value::List{"string", "array"}},
             {"description",
              "Scenes to start from (a built-in name, a path from this file's folder, or a list of them)"}}}};
    std::ranges::copy(*common["properties"].as<Value::Table>(), std::back_inserter(properties));
    for (const Kind& kind : kinds) {
        properties.push_back({std::string(kind.name), table_schema(kind.make_model()->keys())});
    }
    common["properties"] = properties;
    common["anyOf"] = Value::List{Value::Table{{"required", Value::List{"kind"}}},
                                  Value::Table{{"required", Value::List{"extends"}}},
                                  Value::Table{{"required", Value::List{"shots"}}}};
    common["title"] = "seedreel scene";
    common["$schema"] = "http://json-schema.org/draft-07/schema#";
    return common;
}

} // namespace seedreel
