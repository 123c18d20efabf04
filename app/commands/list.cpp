#include "console.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"
#include "scene/built_in.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

Status run_list(const Arguments& arguments) {
    std::string lines;
    Value::List items;
    Diagnostics warnings;
    for (const BuiltIn& scene : built_in_scenes()) {
        lines += fmt::format("{:<18} {}\n", scene.name, scene.summary);
        const Kind* kind = Source::built_in(scene.name).load({}, all_kinds(), warnings).kind;
        items.emplace_back(Value::Table{{"name", scene.name},
                                        {"kind", kind != nullptr ? kind->name : "shots"},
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
