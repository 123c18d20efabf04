// Scratch files are hidden files beside an output, which a run removes unless it is killed:
//
//     .seedreel-MACHINE-PROCESS-NUMBER.tmp   an output that is still being written
//     .seedreel-HASH.tmp                     an OutputLock, or release 1's unfinished output
//
// The first kind names its owner instead of being locked. On cluster file systems another node may not see
// a lock, and on SMB a lock would stop libav from writing the file.
#pragma once

#include "system/file.hpp"

namespace seedreel {

/// A name in `folder` that no other run will use.
Path new_scratch_path(const Path& folder);
Path lock_file_path(const Path& output);
bool is_scratch_name(const std::string& name);

/// Makes the folder if it is missing, and clears what killed runs left in it. Another machine's scratch
/// file is only cleared when nothing has been written to it for a day. Throws MachineError.
void make_folder(const Path& folder);

} // namespace seedreel
