#pragma once

#include "batch/batch.hpp"

namespace seedreel {

/// Lists each file of a finished run with its seed, recipe and hash, as JSON. The hashes are read back
/// from the files, so those kept by `--resume` are listed like the rest.
void write_manifest(const Batch& run);

/// Removes the file if it is a manifest. An empty path is none.
void withdraw_manifest(const Path& path);

} // namespace seedreel
