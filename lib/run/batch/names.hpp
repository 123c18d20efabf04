// These functions check the file names that a run would write.
#pragma once

#include "run/batch/plan.hpp"

namespace seedreel {

/// Throws an InputError if two of the plans' files would have the same name, or if one would overwrite an
/// input.
void require_distinct_names(std::span<const Plan> plans);

/// Warns of files that an earlier run left among an output's numbered frames: frames past the scene's end,
/// and frames whose numbers have different padding.
void report_stray_frames(const Plan& plan, const Output& output, std::int64_t seed, Diagnostics& warnings);

} // namespace seedreel
