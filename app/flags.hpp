// This file declares the flags that several commands share, and the functions that read their values.
#pragma once

#include "command.hpp"
#include "render/selection.hpp"
#include "render_report.hpp"
#include "run/workers/worker_pool.hpp"
#include "scene/source.hpp"

namespace seedreel::app {

Options scene_argument();
/// Declares the flags that change a scene: `--set`, its shorthands such as `--size`, and `--assets`.
Options scene_flags();
Options assets_flag();
Options frame_flags();
Options json_flag();
/// Declares the `--quiet` and `--json` flags.
Options report_flags();
Options progress_flag();
Options gl_flag();
Options jobs_flag();

std::vector<Override> overrides_from(const Arguments& arguments);
AssetStore assets_from(const Arguments& arguments);
/// Loads a scene with the overrides and asset folders that the flags give, and prints any warnings.
Scene load(const Source& source, const Arguments& arguments);
FrameChoice frames_from(const Arguments& arguments);
std::optional<Shard> shard_from(const Arguments& arguments);
int jobs_from(const Arguments& arguments);
ProgressStyle progress_from(const Arguments& arguments);
/// Reads the `--jobs` and `--gl` flags.
Resources resources_from(const Arguments& arguments);
/// Prints a status line to standard error, unless `--quiet`, `--json` or `--progress json` was given.
void say(const Arguments& arguments, const std::string& line);

/// Returns the "cost" object of the JSON output. It has the seconds since the process began, the processor
/// seconds of each phase, and the summed peak memory of this process and its workers. `workers` may be null.
Value cost_so_far(const WorkerPool* workers);
double seconds_so_far();
/// Restarts the clocks that `cost_so_far` and `seconds_so_far` read.
void restart_cost();

/// Returns the areas that `--ignore` gives, in pixels.
std::vector<Rect> ignored_from(const Arguments& arguments);

} // namespace seedreel::app
