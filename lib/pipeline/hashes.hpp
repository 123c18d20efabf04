#pragma once

#include "core/child.hpp"
#include "gl/mesa.hpp"
#include "pipeline/selection.hpp"

#include <atomic>
#include <functional>
#include <list>
#include <optional>

namespace seedreel {

struct FrameHashes {
    std::int64_t frame = 0;
    std::uint64_t state = 0;
    /// 0 if nothing was drawn.
    std::uint64_t pixels = 0;
};

/// Is given each frame's hashes, in order, perhaps on another thread.
using HashTaker = std::function<void(const FrameHashes&)>;

/// Only runs the simulation.
void hash_states(const Scene& scene, const Selection& selection, int jobs, const HashTaker& take);

/// Draws and hashes frames, in turns with copies of this process if there are enough of them. Threads would
/// gain nothing, since llvmpipe rasterises for one context of a process at a time.
class Hasher {
public:
    /// Loads Mesa, to be used with this many cores.
    using MesaOpener = std::function<Mesa(int jobs)>;

    /// The process must have started no thread yet, and have no Mesa. The scene and the selection must
    /// outlive it.
    Hasher(const Scene& scene, const Selection& selection, int jobs, const MesaOpener& open_mesa);

    /// What a copy fails to deliver is drawn here, where any error is then thrown.
    void run(const HashTaker& take);
    /// How many frames the copies have finished that `run` has yet to hand on.
    [[nodiscard]] std::int64_t waiting() const { return *waiting_; }

private:
    /// The frames of a turn, counted from 0. It is empty once they have run out.
    [[nodiscard]] Stretch turn(std::int64_t number) const;

    const Scene& scene_;
    const Selection& selection_;
    int processes_;
    /// For each process.
    int jobs_;
    std::atomic<std::int64_t>* waiting_ = new (shared_page()) std::atomic<std::int64_t>(0);
    std::list<Child> copies_;
    std::optional<Mesa> mesa_;
};

} // namespace seedreel
