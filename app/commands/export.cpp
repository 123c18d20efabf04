#include "batch/names.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "formats/tiled/tiled_map.hpp"
#include "kinds/platform/kind.hpp"
#include "system/pending_file.hpp"

namespace seedreel::app {
namespace {

void export_level(const Scene& scene, const Path& path, int padding, std::span<const Path> inputs) {
    const auto map = platform::level_of(*scene.model, scene.settings);
    if (!map) {
        throw InputError(path.string(), R"(only a platform scene with style "tiles" has a level to export)");
    }
    require_safe_output(tileset_path(path), inputs);
    write_tiled_map(*map, path, padding);
}

Status run_export(const Arguments& arguments) {
    const Source source = Source::open(arguments.text("SCENE"));
    const Scene scene = load(source, arguments);
    const Selection moment =
        selection_from(arguments, scene).value_or(Selection(scene, scene.settings.at.value_or(0)));
    const NameTemplate name(arguments.text("--out") == "-" ? "" : arguments.text("--out"), scene.name, false);
    const Path path = name.path(scene.settings.seed, moment.frame(0));
    const auto padding =
        arguments.read("--tile-padding", [](const Value& value) { return read_integer(value, 0, 32); });
    if (padding && extension_of(path) != "tmj") {
        throw InputError("--tile-padding", "this is for a Tiled map's tileset; add -o level.tmj");
    }
    const std::array inputs{source.file};
    if (!path.empty()) {
        require_safe_output(path, inputs);
        if (extension_of(path) != "tmj" && extension_of(path) != "json") {
            throw InputError(path.string(),
                             "end the name in .json for the simulation's state, or in .tmj for a Tiled map");
        }
    }
    if (extension_of(path) == "tmj") {
        export_level(scene, path, static_cast<int>(padding.value_or(0)), inputs);
        say(arguments, "wrote " + path.string() + ", " + tileset_path(path).string());
        return done;
    }
    const auto simulation = scene.model->simulate(scene.settings);
    simulation->seek(scene.time_at(moment.offset(0)), jobs_from(arguments));
    if (path.empty()) {
        print(to_json(simulation->state()));
    } else {
        write_file(path, to_json(simulation->state()));
    }
    return done;
}

} // namespace

Command export_command() {
    return {
        "export",
        "Prints the simulation's state as JSON, or writes a platform level for Tiled",
        scene_argument() +
            Options{
                {"--out", "FILE", "state.json, or level.tmj for a Tiled map", false, "-o"},
                {"--tile-padding", "N",
                 "Repeats each tile's edge for N pixels in the tileset, so that filtering does not bleed"}} +
            at_flag() + scene_flags() + jobs_flag() + report_flags(),
        {"seedreel export pipes --at 5s", "seedreel export platform --seed 7 -o level.tmj"},
        run_export};
}

} // namespace seedreel::app
