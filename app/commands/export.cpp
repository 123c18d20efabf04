#include "console.hpp"
#include "core/system/file_guards.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/pending_file.hpp"
#include "flags.hpp"
#include "kinds/gltf/glb.hpp"
#include "kinds/platform/kind.hpp"
#include "kinds/tiled/cut_tiles.hpp"
#include "kinds/tiled/tiled_map.hpp"
#include "render/geometry_painter.hpp"
#include "run/batch/name_template.hpp"
#include "scene/simulator.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

/// Adds a level's art to its map. The painter must outlive the map.
void add_scenery(const Scene& scene, GeometryPainter& painter, TileMap& map) {
    const platform::LevelArt art = platform::level_art_of(*scene.model, scene.settings);
    const auto drawing_of = [&](const Geometry& geometry, Color background) {
        return [&painter, geometry, background, size = art.size, antialias = scene.settings.antialias] {
            return painter.draw(geometry, size, background, antialias);
        };
    };
    for (const auto& [name, parallax, geometry] : art.layers) {
        map.images.push_back(
            {name, parallax,
             drawing_of(geometry,
                        map.images.empty() ? scene.background_at(scene.settings.time_at(0)) : transparent)});
    }
    cut_tiles_from(drawing_of(art.ground, transparent)(), platform::plain_tile_classes, map);
}

/// Writes a Tiled map, and returns the paths of the pictures beside it.
std::vector<Path> export_level(const Scene& scene, const Path& path, int padding,
                               const Arguments& arguments) {
    auto map = scene.model ? platform::level_of(*scene.model, scene.settings) : std::nullopt;
    if (!map) {
        throw InputError(path.string(), R"(only a platform scene with style "tiles" has a level to export)");
    }
    std::optional<Mesa> mesa;
    std::optional<GeometryPainter> painter;
    if (arguments.has("--scenery")) {
        if (const int width = map->cells.width * map->tile_size; width > max_side) {
            throw InputError("--scenery", fmt::format("the level is {} pixels wide, past the limit of {}; "
                                                      "lower platform.length or platform.tile_size",
                                                      width, max_side));
        }
        add_scenery(scene, painter.emplace(mesa.emplace(resources_from(arguments).gl, 0)), *map);
    }
    std::vector<Path> pictures = picture_paths(*map, path);
    std::ranges::for_each(
        pictures, [inputs = Inputs(scene.files)](const Path& picture) { inputs.require_apart(picture); });
    write_tiled_map(*map, path, padding);
    return pictures;
}

void export_solids(const Scene& scene, const Fraction& offset, const Path& path, const Arguments& arguments) {
    Simulator simulator(scene);
    simulator.seek(scene.settings.time_at(offset), jobs_from(arguments));
    const Geometry geometry = simulator.simulation().describe({scene.settings.size});
    if (!geometry.space) {
        throw InputError(path.string(), R"(only pipes, and worms with style "solid", have meshes to export)");
    }
    write_file(path, located(path.string(), [&] {
                   return glb_of(geometry, scene.kind != nullptr ? std::string(scene.kind->name) : "body");
               }));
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
    if (arguments.has("--scenery") && extension != "tmj") {
        throw InputError("--scenery", "this flag adds the art to a Tiled map; add -o level.tmj");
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
    if (extension != "tmj" && extension != "glb") {
        throw InputError(path.string(), "end the name in .json or .jsonl for the simulation's state, in .glb "
                                        "for meshes, or in .tmj for a Tiled map");
    }
    if (arguments.has("--frames")) {
        throw InputError("--frames", extension == "glb" ? "a glTF file holds one moment; choose it with --at"
                                                        : "a Tiled map holds the whole level, and no frames");
    }
    Words written{path};
    if (extension == "glb") {
        export_solids(scene, frames.offset(0), path, arguments);
    } else {
        std::ranges::copy(export_level(scene, path, static_cast<int>(padding.value_or(0)), arguments),
                          std::back_inserter(written));
    }
    say(arguments, "wrote " + joined(written, ", "));
    return done;
}

} // namespace

Command export_command() {
    return {
        "export",
        "Prints the simulation's state as JSON, or writes its meshes as glTF or its level for Tiled",
        scene_argument() +
            Options{
                {"--out", "FILE", "state.json, states.jsonl, meshes.glb, or level.tmj for a Tiled map", false,
                 "-o"},
                {"--scenery", "",
                 "Adds the art to a Tiled map: the real tiles, the plants, the hills and the sky"},
                {"--tile-padding", "N",
                 "Repeats each tile's edge for N pixels in the tileset, so that filtering does not bleed"}} +
            frame_flags() + scene_flags() + jobs_flag() + gl_flag() + report_flags(),
        {"seedreel export pipes --at 5s", "seedreel export worms --frames 0-299:30 -o states.jsonl",
         "seedreel export pipes --at 6s -o pipes.glb", "seedreel export platform --seed 7 -o level.tmj"},
        run_export};
}

} // namespace seedreel::app
