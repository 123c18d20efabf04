#include "console.hpp"
#include "core/system/file_guards.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/pending_file.hpp"
#include "flags.hpp"
#include "kinds/platform/kind.hpp"
#include "kinds/tiled/tiled_map.hpp"
#include "run/batch/name_template.hpp"
#include "scene/simulator.hpp"

namespace seedreel::app {
namespace {

void export_level(const Scene& scene, const Path& path, int padding) {
    const auto map = scene.model ? platform::level_of(*scene.model, scene.settings) : std::nullopt;
    if (!map) {
        throw InputError(path.string(), R"(only a platform scene with style "tiles" has a level to export)");
    }
    Inputs(scene.files).require_apart(tileset_path(path));
    write_tiled_map(*map, path, padding);
}

/// Runs the simulation, and calls `use` with each frame's position and the simulation's state as a line of
/// JSON.
void each_state(const Scene& scene, const Selection& frames, const Arguments& arguments,
                const std::function<void(std::int64_t, const std::string&)>& use) {
    Simulator simulator(scene);
    const int threads = jobs_from(arguments);
    for (std::int64_t position = 0; position < frames.count(); ++position) {
        throw_if_interrupted();
        const FrameTime time = scene.settings.time_at(frames.offset(position));
        simulator.seek(time, threads);
        Value state = simulator.simulation().state();
        if (arguments.has("--frames")) {
            auto& fields = *state.as<Value::Table>();
            fields.insert(fields.begin(), {{"frame", frames.frame(position)}, {"time", time.scene.real()}});
        }
        use(position, to_json(state));
    }
}

void write_states(const Scene& scene, const Selection& frames, const NameTemplate& name,
                  const Arguments& arguments) {
    const auto path_at = [&](std::int64_t position) {
        return name.path(scene.settings.seed, frames.frame(position));
    };
    const Inputs inputs(scene.files);
    for (std::int64_t position = 1; name.has_frame() && position < frames.count(); ++position) {
        inputs.require_apart(path_at(position));
    }
    std::optional<PendingFile> file;
    each_state(scene, frames, arguments, [&](std::int64_t position, const std::string& line) {
        if (!file) {
            file.emplace(path_at(position));
        }
        file->write(line);
        if (name.has_frame() || position + 1 == frames.count()) {
            file->commit();
            file.reset();
        }
    });
}

Status run_export(const Arguments& arguments) {
    const Scene scene = load(Source::open(arguments.text("SCENE")), arguments);
    const Selection frames =
        frames_from(arguments).of(scene).value_or(Selection(scene, scene.settings.at.value_or(0)));
    const NameTemplate name(arguments.text("--out") == "-" ? "" : arguments.text("--out"), scene.name, false);
    const Path path = name.path(scene.settings.seed, frames.frame(0));
    const std::string extension = extension_of(path);
    const auto padding =
        arguments.read("--tile-padding", [](const Value& value) { return read_integer(value, 0, 32); });
    if (padding && extension != "tmj") {
        throw InputError("--tile-padding", "this is for a Tiled map's tileset; add -o level.tmj");
    }
    if (path.empty()) {
        each_state(scene, frames, arguments, [](std::int64_t, const std::string& line) { print(line); });
        return done;
    }
    Inputs(scene.files).require_apart(path);
    if (extension == "json" || extension == "jsonl") {
        write_states(scene, frames, name, arguments);
        return done;
    }
    if (extension != "tmj") {
        throw InputError(
            path.string(),
            "end the name in .json or .jsonl for the simulation's state, or in .tmj for a Tiled map");
    }
    if (arguments.has("--frames")) {
        throw InputError("--frames", "a Tiled map holds the whole level, and no frames");
    }
    export_level(scene, path, static_cast<int>(padding.value_or(0)));
    say(arguments, "wrote " + path.string() + ", " + tileset_path(path).string());
    return done;
}

} // namespace

Command export_command() {
    return {
        "export",
        "Prints the simulation's state as JSON, a line for each frame, or writes a platform level for Tiled",
        scene_argument() +
            Options{
                {"--out", "FILE", "state.json, states.jsonl, or level.tmj for a Tiled map", false, "-o"},
                {"--tile-padding", "N",
                 "Repeats each tile's edge for N pixels in the tileset, so that filtering does not bleed"}} +
            frame_flags() + scene_flags() + jobs_flag() + report_flags(),
        {"seedreel export pipes --at 5s", "seedreel export worms --frames 0-299:30 -o states.jsonl",
         "seedreel export platform --seed 7 -o level.tmj"},
        run_export};
}

} // namespace seedreel::app
