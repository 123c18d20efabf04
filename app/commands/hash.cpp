#include "core/hash.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "pipeline/hashes.hpp"

#include <fmt/core.h>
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
        selection_from(arguments, scene)
            .value_or(scene.settings.at ? Selection(scene, *scene.settings.at) : Selection(scene));
    const int jobs = jobs_from(arguments);
    // On a terminal, the lines are their own progress.
    const ProgressStyle asked = progress_from(arguments);
    const ProgressStyle style =
        asked == ProgressStyle::automatic && isatty(STDOUT_FILENO) != 0 ? ProgressStyle::none : asked;
    const bool json = arguments.has("--json");
    std::optional<Hasher> hasher;
    if (!arguments.has("--state-only")) {
        hasher.emplace(scene, selection, jobs,
                       [&arguments](int own_jobs) { return mesa_from(arguments, own_jobs); });
    }

    Tally tally;
    tally.total = selection.count();
    const Progress progress(style, tally);
    std::int64_t printed = 0;
    const auto take = [&](const FrameHashes& hashes) {
        if (json) {
            print((printed == 0 ? "{\"frames\": [\n" : ",\n") + json_item(hashes, hasher.has_value()));
        } else {
            print(fmt::format("{} {}{}\n", hashes.frame, hash_hex(hashes.state),
                              hasher ? " " + hash_hex(hashes.pixels) : ""));
        }
        tally.drawn = std::min(++printed + (hasher ? hasher->waiting() : 0), selection.count());
    };
    hasher ? hasher->run(take) : hash_states(scene, selection, jobs, take);
    if (json) {
        print(fmt::format("\n], \"cost\": {}}}\n", trimmed(to_json(cost_so_far()))));
    }
    return done;
}

} // namespace

Command hash_command() {
    return {"hash",
            "Prints FRAME STATE PIXELS, a line for each frame",
            scene_argument() + Options{{"--state-only", "", "Leaves out PIXELS, and needs no GL"}} +
                scene_flags() + frame_flags() + jobs_flag() + report_flags() + progress_flag() + gl_flag(),
            {"seedreel hash pipes --frames 0,30,50-59", "seedreel hash worms --state-only --at 1m"},
            run_hash};
}

} // namespace seedreel::app
