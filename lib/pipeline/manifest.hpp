#pragma once

#include "pipeline/plan.hpp"

namespace seedreel {

/// Lists each file of a finished plan with its seed, recipe and hash, as JSON. The hashes are read back
/// from the files, so those kept by `--resume` are listed like the rest.
void write_manifest(const Plan& plan);

} // namespace seedreel
