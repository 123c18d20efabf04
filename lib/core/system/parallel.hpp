#pragma once

#include <cstddef>
#include <functional>

namespace seedreel {

/// Calls `work(item)` for items 0 to `count` - 1, in order of starting, on up to `threads`
/// threads, the caller's among them. After an exception no item starts, and the first is rethrown.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

} // namespace seedreel
