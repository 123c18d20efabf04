#include "console.hpp"
#include "flags.hpp"
#include "scene/reference.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

Status run_init(const Arguments& arguments) {
    const Source source = Source::built_in(arguments.text("NAME"));
    const std::string_view summary = split(source.text, '\n').front();
    print(fmt::format("{}\n{}", summary, annotated_scene(load(source, arguments))));
    return done;
}

} // namespace

Command init_command() {
    return {"init",
            "Prints a built-in scene as a scene file, with every key, its range and a comment",
            Options{{"NAME", "SCENE", "A built-in scene"}} + scene_flags(),
            {"seedreel init pipes > scene.toml"},
            run_init};
}

} // namespace seedreel::app
