#include "console.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"

#include <set>

namespace seedreel::app {
namespace {

Status run_validate(const Arguments& arguments) {
    const std::vector<Override> overrides = overrides_from(arguments);
    AssetStore assets = assets_from(arguments);
    Value::List results;
    Diagnostics all_errors;
    // Scenes can have the same mistake, from a flag or from a file that they all extend.
    std::set<std::string> printed;
    const auto print_new = [&printed](const Diagnostics& diagnostics, std::string_view severity) {
        for (const Diagnostic& each : diagnostics) {
            if (printed.insert(each.where + ": " + each.message).second) {
                print_diagnostics(Diagnostics(1, each), severity);
            }
        }
    };
    const Words scenes = arguments.all("SCENE");
    for (const std::string& argument : scenes) {
        Diagnostics errors;
        Diagnostics warnings;
        const bool valid = attempt(errors, {}, [&] {
            return Source::open(argument).load(overrides, all_kinds(), warnings, assets);
        });
        print_new(errors, "error");
        print_new(warnings, "warning");
        results.emplace_back(Value::Table{{"scene", argument},
                                          {"valid", valid},
                                          {"errors", diagnostics_value(errors)},
                                          {"warnings", diagnostics_value(warnings)}});
        if (valid) {
            say(arguments, argument + ": ok");
        } else if (scenes.size() > 1) {
            say(arguments, argument + ": not valid; see above");
        }
        std::ranges::copy(errors, std::back_inserter(all_errors));
    }
    if (arguments.has("--json")) {
        print(to_json(Value::Table{{"scenes", results}, {"errors", diagnostics_value(all_errors)}}));
    }
    return all_errors.empty() ? done : bad_input;
}

} // namespace

Command validate_command() {
    Options scenes = scene_argument();
    scenes.front().repeats = true;
    return {"validate",
            "Checks scenes without drawing them",
            scenes + scene_flags() + report_flags(),
            {"seedreel validate scene.toml", "seedreel validate pipes --loop --duration 4s"},
            run_validate};
}

} // namespace seedreel::app
