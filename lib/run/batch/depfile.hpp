#pragma once

#include "run/batch/batch.hpp"

namespace seedreel {

/// Returns a rule for Make or Ninja, which says that a run's outputs depend on every file that it has read.
/// Throws an InputError if a path has a character that such a rule cannot hold.
std::string depfile_text(const Batch& batch);

} // namespace seedreel
