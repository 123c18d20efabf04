#include "command.hpp"
#include "console.hpp"
#include "core/base/embedded.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"
#include "scene/recipe.hpp"
#include "scene/source.hpp"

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

namespace {

Status run_init(const Arguments& arguments) {
    if (arguments.text("NAME") == "awkward") {
        for (const Option& option : scene_flags()) {
            if (arguments.has(option.name)) {
                throw InputError(option.name, "this is for a scene, and awkward is a table");
            }
        }
        print(embedded("scenes/awkward.csv"));
        return done;
    }
    const Source source = Source::built_in(arguments.text("NAME"));
    const std::string_view summary = split(source.text, '\n').front();
    print(fmt::format("{}\n{}", summary, annotated_scene(load(source, arguments))));
    return done;
}

} // namespace

Command init_command() {
    return {"init",
            "Prints a built-in scene as a scene file, with every key, its range and a comment",
            Options{{"NAME", "SCENE", "A built-in scene, or awkward for the built-in table of hard cases"}} +
                scene_flags(),
            {"seedreel init pipes > scene.toml"},
            run_init};
}

Command schema_command() {
    return {"schema",
            "Prints the JSON Schema of scene files, for editors",
            {},
            {"seedreel schema > scene.schema.json"},
            [](const Arguments&) {
                print(to_json(scene_schema(all_kinds()), true));
                return done;
            }};
}

} // namespace seedreel::app
