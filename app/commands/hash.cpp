#include "core/base/hash.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "run/workers/hashes.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace seedreel::app {
namespace {

std::string json_item(const FrameHashes& hashes, bool is_drawn) {
    Value item = Value::Table{{"frame", hashes.frame}, {"state", hash_hex(hashes.state)}};
    if (is_drawn) {
        item["pixels"] = hash_hex(hashes.pixels);
    }
    return std::string(trimmed(to_json(item)));
}

Status run_hash(const Arguments& arguments) {
    const Scene scene = load(Source::open(arguments.text("SCENE")), arguments);
    const Selection selection =
        frames_from(arguments).of(scene).value_or(Selection::still_or(scene, Selection(scene)));
    const Resources resources = resources_from(arguments);
    // On a terminal the printed hashes already show progress, so no progress bar is drawn by default.
    const ProgressStyle asked = progress_from(arguments);
    const ProgressStyle style =
        asked == ProgressStyle::automatic && isatty(STDOUT_FILENO) != 0 ? ProgressStyle::none : asked;
    const bool json = arguments.has("--json");
    std::optional<WorkerPool> workers;
    if (!arguments.has("--state-only")) {
        workers.emplace(std::vector{scene}, resources, selection.count());
    }

    ProgressCounts counts;
    counts.total = selection.count();
    const Progress progress(style, counts);
    const auto report = [&](const FrameHashes& hashes) {
        if (json) {
            print((counts.drawn == 0 ? "{\"frames\": [\n" : ",\n") + json_item(hashes, workers.has_value()));
        } else {
            print(fmt::format("{} {}{}\n", hashes.frame, hash_hex(hashes.state),
                              workers ? " " + hash_hex(hashes.pixels) : ""));
        }
        ++counts.drawn;
    };
    workers ? hash_frames(*workers, scene.settings.seed, selection, report)
            : hash_states(scene, selection, resources.cores, report);
    if (json) {
        print(fmt::format("\n], \"cost\": {}}}\n",
                          trimmed(to_json(cost_so_far(workers ? &*workers : nullptr)))));
    }
    return done;
}

} // namespace

Command hash_command() {
    return {"hash",
            "Prints each frame's number, state hash and pixel hash, as FRAME STATE PIXELS",
            scene_argument() + Options{{"--state-only", "", "Leaves out PIXELS, and needs no GL"}} +
                scene_flags() + frame_flags() + jobs_flag() + report_flags() + progress_flag() + gl_flag(),
            {"seedreel hash pipes --frames 0,30,50-59", "seedreel hash worms --state-only --at 1m"},
            run_hash};
}

} // namespace seedreel::app
