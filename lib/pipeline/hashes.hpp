#pragma once

#include "gl/mesa.hpp"
#include "pipeline/selection.hpp"

#include <functional>

namespace seedreel {

struct FrameHashes {
    std::int64_t frame = 0;
    std::string state;
    /// Empty if nothing was drawn.
    std::string pixels;
};

/// Hands each frame's hashes to `take`, in order, perhaps on another thread.
/// With no `mesa` it only runs the simulation.
void hash_frames(const Scene& scene, const Selection& selection, const Mesa* mesa, int jobs,
                 const std::function<void(const FrameHashes&)>& take);

} // namespace seedreel
