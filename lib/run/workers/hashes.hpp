#pragma once

#include "render/selection.hpp"
#include "run/workers/worker_pool.hpp"

namespace seedreel {

struct FrameHashes {
    std::int64_t frame = 0;
    std::uint64_t state = 0;
    /// 0 if nothing was drawn.
    std::uint64_t pixels = 0;
};

/// Is given each frame's hashes, in order.
using HashCallback = std::function<void(const FrameHashes&)>;

/// Only runs the simulation.
void hash_states(const Scene& scene, const Selection& selection, int threads, const HashCallback& report);
/// Draws the frames of the pool's first scene.
void hash_frames(WorkerPool& pool, std::int64_t seed, const Selection& selection, const HashCallback& report);

} // namespace seedreel
