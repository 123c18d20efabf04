#include "command.hpp"
#include "console.hpp"
#include "core/base/embedded.hpp"
#include "core/system/pending_file.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"
#include "run/batch/contact_sheet.hpp"
#include "scene/recipe.hpp"
#include "scene/short_scene.hpp"
#include "scene/source.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

Status run_list(const Arguments& arguments) {
    std::string lines;
    Value::List items;
    Diagnostics warnings;
    std::vector<Scene> scenes;
    for (const BuiltIn& scene : built_in_scenes()) {
        lines += fmt::format("{:<18} {}\n", scene.name, scene.summary);
        const Kind* kind =
            scenes.emplace_back(Source::built_in(scene.name).load({}, all_kinds(), warnings)).kind;
        items.emplace_back(Value::Table{{"name", scene.name},
                                        {"kind", kind != nullptr ? kind->name : "shots"},
                                        {"summary", scene.summary}});
    }
    if (const Path sheet = arguments.text("--sheet"); !sheet.empty()) {
        if (extension_of(sheet) != "png") {
            throw InputError("--sheet", "a contact sheet's name must end in .png");
        }
        require_writable(sheet);
        write_sheet_of_scenes(sheet, scenes, resources_from(arguments));
    }
    print(arguments.has("--json") ? to_json(Value::Table{{"scenes", items}}) : lines);
    return done;
}

} // namespace

Command list_command() {
    return {"list",
            "Lists the built-in scenes",
            Options{{"--sheet", "FILE", "Also draws them all, with their names, in one PNG"}} + json_flag() +
                jobs_flag() + gl_flag(),
            {"seedreel list"},
            run_list};
}

namespace {

Options init_flags() {
    return Options{{"--short", "", "Prints only the keys that differ from their defaults"}} + scene_flags();
}

Status run_init(const Arguments& arguments) {
    if (arguments.text("NAME") == "awkward") {
        for (const Option& option : init_flags()) {
            if (arguments.has(option.name)) {
                throw InputError(option.name, "this is for a scene, and awkward is a table");
            }
        }
        print(embedded("scenes/awkward.csv"));
        return done;
    }
    const Source source = Source::built_in(arguments.text("NAME"));
    const std::string_view summary = split(source.text, '\n').front();
    const Scene scene = load(source, arguments);
    print(fmt::format("{}\n{}", summary,
                      arguments.has("--short")
                          ? to_toml_file(short_scene(source, overrides_from(arguments), all_kinds(),
                                                     assets_from(arguments)))
                          : annotated_scene(scene)));
    return done;
}

} // namespace

Command init_command() {
    return {"init",
            "Prints a built-in scene as a scene file, with every key, its range and a comment",
            Options{{"NAME", "SCENE", "A built-in scene, or awkward for the built-in table of hard cases"}} +
                init_flags(),
            {"seedreel init pipes > scene.toml", "seedreel init pipes-studio --short"},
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
