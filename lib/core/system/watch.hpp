#pragma once

#include <functional>

namespace seedreel {

/// Calls `work` in a child process, and again in a new child whenever a file changes that the last one passed
/// to `note_input`. A child that is still at work is first stopped by SIGTERM. This ends only by throwing, as
/// after a stop signal.
[[noreturn]] void repeat_on_changes(const std::function<void()>& work);

} // namespace seedreel
