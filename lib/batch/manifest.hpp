#pragma once

#include "batch/plan.hpp"

namespace seedreel {

/// Lists each file of a finished plan with its seed, recipe and hash, as JSON. The hashes are read back
/// from the files, so those kept by `--resume` are listed like the rest.
void write_manifest(const Plan& plan);

/// Removes the file if it is a manifest. An empty path is none.
void withdraw_manifest(const Path& path);

} // namespace seedreel
