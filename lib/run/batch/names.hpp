// Checks on the names that a run would write.
#pragma once

#include "run/batch/plan.hpp"

namespace seedreel {

/// Throws an InputError if two of the plans' files would have one name, or one would replace its input.
void require_distinct_names(std::span<const Plan> plans);

/// Warns of frames of an earlier run that lie among a sequence's: past its end, or numbered with other
/// padding.
void report_stray_frames(const Plan& plan, const Output& output, std::int64_t seed, Diagnostics& warnings);

} // namespace seedreel
