#include "console.hpp"
#include "flags.hpp"
#include "scene/built_in.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

Status run_list(const Arguments& arguments) {
    std::string lines;
    Value::List items;
    for (const BuiltIn& scene : built_in_scenes()) {
        lines += fmt::format("{:<18} {}\n", scene.name, scene.summary);
        items.emplace_back(Value::Table{{"name", scene.name},
                                        {"kind", parse_document(scene.text, scene.name)["kind"]},
                                        {"summary", scene.summary}});
    }
    print(arguments.has("--json") ? to_json(Value::Table{{"scenes", items}}) : lines);
    return done;
}

} // namespace

Command list_command() {
    return {"list", "Lists the built-in scenes", json_flag(), {"seedreel list"}, run_list};
}

} // namespace seedreel::app
