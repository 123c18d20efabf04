#pragma once

// Flags that several commands share, and what they mean.

#include "command.hpp"
#include "render/selection.hpp"
#include "render_report.hpp"
#include "run/workers/worker_pool.hpp"
#include "scene/source.hpp"

namespace seedreel::app {

Options scene_argument();
/// `--set` and its shorthands.
Options scene_flags();
Options assets_flag();
Options frame_flags();
Options json_flag();
/// `--quiet` and `--json`.
Options report_flags();
Options progress_flag();
Options gl_flag();
Options jobs_flag();

std::vector<Override> overrides_from(const Arguments& arguments);
AssetStore assets_from(const Arguments& arguments);
/// Applies the flags, and prints any warnings.
Scene load(const Source& source, const Arguments& arguments);
FrameChoice frames_from(const Arguments& arguments);
int jobs_from(const Arguments& arguments);
ProgressStyle progress_from(const Arguments& arguments);
/// `--jobs` and `--gl`.
Resources resources_from(const Arguments& arguments);
/// Prints a line for a person, unless `--quiet` or `--json` was given.
void say(const Arguments& arguments, const std::string& line);

/// The seconds since the process began, the processor's seconds by phase, and the sum of the
/// peak memory of this process and its workers, if it has any.
Value cost_so_far(const WorkerPool* workers);
double seconds_so_far();

} // namespace seedreel::app
