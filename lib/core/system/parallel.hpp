#pragma once

#include <cstddef>
#include <functional>

namespace seedreel {

/// Calls `work(item)` for each item from 0 to `count` - 1, on up to `threads` threads including the caller's.
/// Items start in order. After an exception no more items start, and the first exception is rethrown.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

} // namespace seedreel
