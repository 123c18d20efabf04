#pragma once

#include "render/selection.hpp"
#include "run/workers/worker_pool.hpp"

namespace seedreel {

struct FrameHashes {
    std::int64_t frame = 0;
    std::uint64_t state = 0;
    /// The hash of the frame's pixels. It is 0 if only the simulation was run.
    std::uint64_t pixels = 0;
};

/// A callback that receives each frame's hashes, in order.
using HashCallback = std::function<void(const FrameHashes&)>;

/// Reports the hash of the simulation state at each selected frame. It draws nothing.
void hash_states(const Scene& scene, const Selection& selection, int threads, const HashCallback& report);
/// Renders the selected frames of the pool's first scene, and reports each frame's state and pixel hashes.
void hash_frames(WorkerPool& pool, std::int64_t seed, const Selection& selection, const HashCallback& report);

} // namespace seedreel
