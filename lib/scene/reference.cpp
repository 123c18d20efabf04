#include "scene/reference.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

/// Comment lines that fit a terminal.
std::string comment(const std::string& text) {
    constexpr std::size_t width = 88;
    std::string lines = "#";
    std::size_t line_start = 0;
    for (const std::string_view word : split(text, ' ')) {
        if (lines.size() - line_start + word.size() >= width) {
            line_start = lines.size() + 1;
            lines += "\n#";
        }
        lines.append(" ").append(word);
    }
    return lines + '\n';
}

std::string annotated(const Keys& keys) {
    std::string text;
    for (const Key& key : keys) {
        const auto value = key.field.write();
        const std::string condition = key.used_if ? fmt::format(" Used when {}.", key.used_if->text) : "";
        text += fmt::format("\n{}{}{} = {}\n",
                            comment(fmt::format("{}. Takes {}.{}", key.help, key.field.range, condition)),
                            value && key.is_used() ? "" : "# ", key.name, to_toml(value.value_or(0)));
    }
    return text;
}

} // namespace

std::string annotated_scene(const Scene& scene) {
    Settings settings = scene.settings;
    return fmt::format("format = {0}\nkind = \"{1}\"\n{2}\n[{1}]\n{3}", scene_format, scene.kind,
                       annotated(settings.keys()), annotated(scene.model->keys()));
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
        {"kind", Value::Table{
                     {"enum", names},
                     {"description", "The simulation. Its own keys go in a table of this name (required)"}}}};
    std::ranges::copy(*common["properties"].as<Value::Table>(), std::back_inserter(properties));
    for (const Kind& kind : kinds) {
        properties.push_back({std::string(kind.name), table_schema(kind.make_model()->keys())});
    }
    common["properties"] = properties;
    common["required"] = Value::List{"kind"};
    common["title"] = "seedreel scene";
    common["$schema"] = "http://json-schema.org/draft-07/schema#";
    return common;
}

} // namespace seedreel
