#include "scene/reference.hpp"

#include <algorithm>

namespace seedreel {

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
        {"kind", Value::Table{{"enum", names},
                              {"description", "The simulation. Its own keys go in a table of this name "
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
