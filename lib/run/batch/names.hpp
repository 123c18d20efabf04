// These functions check the file names that a run would write.
#pragma once

#include "run/batch/plan.hpp"

namespace seedreel {

/// Returns the plans whose files neither have the name of an earlier file nor would overwrite an input. It
/// calls `refuse` for each other plan. Throws an InputError if a file of the whole run, such as the manifest,
/// has such a name.
std::vector<Plan> with_distinct_names(std::vector<Plan> plans,
                                      const std::function<void(const Plan&, const InputError&)>& refuse);

/// Warns of files that an earlier run left among an output's numbered frames: frames past the scene's end,
/// and frames whose numbers have different padding.
void report_stray_frames(const Plan& plan, const Output& output, std::int64_t seed, Diagnostics& warnings);

} // namespace seedreel
