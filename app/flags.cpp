#include "flags.hpp"

#include "console.hpp"
#include "core/system/machine.hpp"
#include "core/system/stopwatch.hpp"
#include "io/image/picture.hpp"
#include "kinds/registry.hpp"

#include <chrono>

namespace seedreel::app {
namespace {

Rect read_area(const Value& value) {
    const auto parts = split(*value.as<std::string>(), ',');
    if (parts.size() != 4) {
        throw InputError(fmt::format("expected X,Y,W,H in pixels, such as 0,0,200,40, not {}", shown(value)));
    }
    const auto number = [&parts](std::size_t index, int least) {
        return static_cast<int>(read_integer(trimmed(parts[index]), least, max_compared_side));
    };
    return Rect::of({number(2, 1), number(3, 1)}).moved(number(0, 0), number(1, 0));
}

auto process_start = std::chrono::steady_clock::now();

} // namespace

Options scene_argument() {
    return {
        {"SCENE", "SCENE",
         "A TOML file, - for standard input, a built-in name, or a picture or video that seedreel wrote"}};
}

Options scene_flags() {
    return Options{
               {"--set", "KEY=VALUE",
                "Replaces a key of the scene, such as worms.count=64 or shots.2.duration=3s; may repeat",
                true},
               {"--seed", "N", "The seed, 0 to 2^63-1"},
               {"--size", "WxH", "The frame's size, such as 1920x1080, 720p or 4k"},
               {"--fps", "RATE", "Frames a second, such as 30, 29.97 or 30000/1001"},
               {"--duration", "TIME", "The length, such as 10s, 500ms, 2m or 1:30"},
               {"--loop", "", "Makes the scene return to its start after the duration"},
               {"--repeat", "N",
                "Plays a loop N times; --repeat audio plays it for as long as the sound lasts"},
               {"--transparent", "", "Makes the background transparent"},
               {"--stamp", "", "Draws each frame's number and test colours over it, for `seedreel verify`"},
               {"--audio", "FILE", "The sound track"}} +
           assets_flag();
}

Options assets_flag() {
    return {{"--assets", "DIR", "A folder with the fonts, images and sound that a recipe names; may repeat",
             true}};
}

Options frame_flags() {
    return {{"--frames", "LIST",
             "Frames counted from 0, such as 0,30,50-59; 0-299:30 for every 30th; or times, such as 2s-4s"},
            {"--at", "TIME",
             "Selects one frame, at this time after the start; the time may be past the duration"}};
}

Options json_flag() { return {{"--json", "", "Prints the result as JSON"}}; }

Options report_flags() {
    return Options{{"--quiet", "", "Prints only data, warnings and errors", false, "-q"}} + json_flag();
}

Options progress_flag() { return {{"--progress", "STYLE", "auto, plain, json or none; on standard error"}}; }

Options gl_flag() {
    return {{"--gl", "BACKEND", "auto, osmesa or egl; auto takes OSMesa, and EGL where there is none"}};
}

Options jobs_flag() {
    return {{"--jobs", "N",
             "How many workers may run at once; the default is one for each core that this process may use",
             false, "-j"}};
}

std::vector<Override> overrides_from(const Arguments& arguments) {
    std::vector<Override> overrides;
    for (const std::string& assignment : arguments.all("--set")) {
        overrides.push_back(parse_override(assignment, "--set"));
    }
    for (const std::string key : {"seed", "size", "fps", "duration", "audio", "repeat"}) {
        if (const std::string flag = "--" + key; arguments.has(flag)) {
            overrides.push_back(make_override(key, arguments.text(flag), flag));
        }
    }
    for (const std::string key : {"loop", "stamp"}) {
        if (const std::string flag = "--" + key; arguments.has(flag)) {
            overrides.push_back(make_override(key, "true", flag));
        }
    }
    if (arguments.has("--transparent")) {
        overrides.push_back(make_override("background", "transparent", "--transparent"));
    }
    return overrides;
}

AssetStore assets_from(const Arguments& arguments) {
    std::vector<Path> folders;
    for (const std::string& folder : arguments.all("--assets")) {
        if (std::error_code error; !std::filesystem::is_directory(folders.emplace_back(folder), error)) {
            throw InputError("--assets", fmt::format("{} is not a folder", in_quotes(folder)));
        }
    }
    return AssetStore(folders);
}

Scene load(const Source& source, const Arguments& arguments) {
    Diagnostics warnings;
    AssetStore assets = assets_from(arguments);
    Scene scene = source.load(overrides_from(arguments), all_kinds(), warnings, assets);
    flush_warnings(warnings);
    return scene;
}

FrameChoice frames_from(const Arguments& arguments) {
    return {arguments.value("--frames"), arguments.value("--at")};
}

std::optional<Shard> shard_from(const Arguments& arguments) {
    return arguments.read("--shard", [](const Value& value) { return Shard::read(read_text(value)); });
}

int jobs_from(const Arguments& arguments) {
    constexpr int most_jobs = 1024;
    const auto jobs =
        arguments.read("--jobs", [](const Value& value) { return read_integer(value, 1, most_jobs); });
    return jobs ? static_cast<int>(*jobs) : available_cores();
}

ProgressStyle progress_from(const Arguments& arguments) {
    const auto style = arguments.read("--progress", [](const Value& value) {
        return static_cast<ProgressStyle>(read_choice(value, {"auto", "plain", "json", "none"}));
    });
    return style.value_or(arguments.has("--quiet") ? ProgressStyle::none : ProgressStyle::automatic);
}

Resources resources_from(const Arguments& arguments) {
    const auto choice = arguments.read("--gl", [](const Value& value) {
        return static_cast<GlChoice>(read_choice(value, {"auto", "osmesa", "egl"}));
    });
    return {jobs_from(arguments), choice.value_or(GlChoice::automatic)};
}

void say(const Arguments& arguments, const std::string& line) {
    if (!arguments.has("--quiet") && !arguments.has("--json") &&
        lowered(arguments.text("--progress")) != "json") {
        print_message(printable(line) + '\n');
    }
}

void restart_cost() {
    process_start = std::chrono::steady_clock::now();
    Stopwatch::reset();
}

double seconds_so_far() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - process_start).count();
}

Value cost_so_far(const WorkerPool* workers) {
    Value stages;
    for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
        stages[phase_names[phase]] = Stopwatch::seconds(phase);
    }
    return Value::Table{{"seconds", seconds_so_far()},
                        {"stages", stages},
                        {"peak_memory", peak_memory() + (workers != nullptr ? workers->peak_memory() : 0)}};
}

std::vector<Rect> ignored_from(const Arguments& arguments) {
    std::vector<Rect> areas;
    for (const std::string& area : arguments.all("--ignore")) {
        areas.push_back(located("--ignore", [&] { return read_area(area); }));
    }
    return areas;
}

} // namespace seedreel::app
