#pragma once

// Flags that several commands share, and what they mean.

#include "command.hpp"
#include "gl/mesa.hpp"
#include "pipeline/selection.hpp"
#include "pipeline/source.hpp"
#include "progress.hpp"

namespace seedreel::app {

Options scene_argument();
/// `--set` and its shorthands.
Options scene_flags();
Options at_flag();
Options frame_flags();
Options json_flag();
/// `--quiet` and `--json`.
Options report_flags();
Options progress_flag();
Options gl_flag();
Options jobs_flag();

std::vector<Edit> edits_from(const Arguments& arguments);
/// Applies the flags, and prints any warnings.
Scene load(const Source& source, const Arguments& arguments);
/// Nothing if no flag chooses frames.
std::optional<Selection> selection_from(const Arguments& arguments, const Scene& scene);
int jobs_from(const Arguments& arguments);
ProgressStyle progress_from(const Arguments& arguments);
/// For all of `--jobs`, or for fewer.
Mesa mesa_from(const Arguments& arguments, std::optional<int> own_jobs = std::nullopt);
/// Prints a line for a person, unless `--quiet` or `--json` was given.
void say(const Arguments& arguments, const std::string& line);

/// The seconds since the process began, the processor's seconds by stage, and peak memory.
Value cost_so_far();
double seconds_so_far();

} // namespace seedreel::app
