#include "console.hpp"
#include "core/system/file_guards.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"
#include "run/batch/parts.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

Status run_join(const Arguments& arguments) {
    // OUT.parts/ is accepted in place of OUT, because that is the name which shell completion offers.
    Path video = Path(arguments.text("OUT") + "/").lexically_normal().parent_path();
    video = video.extension() == ".parts" ? video.parent_path() / video.stem() : Path(arguments.text("OUT"));
    Inputs parts;
    for (const Path& file : side_files(video)) {
        parts.add(file);
    }
    for (const auto& [index, path] : find_segments(video)) {
        parts.add(path);
    }
    parts.require_apart(video);
    std::optional<OutputLock> lock;
    if (std::error_code error; std::filesystem::is_directory(parts_folder(video), error)) {
        lock.emplace(video, 0);
    }
    ProgressCounts counts;
    const std::int64_t frames = join_segments(video, all_kinds(), counts);
    if (arguments.has("--json")) {
        print(to_json(Value::Table{{"output", video.string()}, {"frames", frames}}));
    }
    say(arguments,
        fmt::format("wrote {}: {}", video.string(), counted(static_cast<std::size_t>(frames), "frame")));
    return done;
}

} // namespace

Command join_command() {
    return {"join",
            "Joins the segments of a sharded render into one video",
            Options{{"OUT", "FILE", "The video, whose segments are in OUT.parts/"}} + report_flags(),
            {"seedreel join film.mp4"},
            run_join};
}

} // namespace seedreel::app
