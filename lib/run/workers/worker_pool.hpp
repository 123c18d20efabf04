#pragma once

#include "run/workers/worker.hpp"

#include <mutex>

namespace seedreel {

class FrameSource;

/// What a command asks of the machine.
struct Resources {
    /// `--jobs`.
    int cores = 1;
    GlChoice gl = GlChoice::automatic;
};

/// All the worker processes of a run. Every command that draws makes one, before it starts any thread, and
/// gets its frames through a FrameSource. No worker outlives it.
class WorkerPool {
public:
    /// It can draw these scenes, with any seed. There is a worker for each core, but no more than
    /// `most_frames`, nor than fit in memory beside the `reserved` bytes. The first starts to load Mesa at
    /// once.
    WorkerPool(std::vector<Scene> scenes, Resources resources, std::int64_t most_frames, double reserved = 0);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool();

    /// The bytes that a worker needs for a scene, and those that a run may plan to use.
    static double memory_per_worker(const Scene& scene);
    static double memory_budget();

    /// Waits for Mesa to load, and throws the MachineError if it does not.
    void require_mesa();
    /// Calls `work(item, source)` for items 0 to `count` - 1, on up to `threads` threads with a source each.
    /// The first exception stops them all, and is rethrown.
    void for_each(std::size_t count, int threads, const std::function<void(std::size_t, FrameSource&)>& work);

    [[nodiscard]] int cores() const { return cores_; }
    /// Summed over the workers, once they are idle.
    [[nodiscard]] double seconds() const;
    [[nodiscard]] std::int64_t peak_memory() const;

private:
    friend class FrameSource;

    /// Unwinds the other lanes when one has failed.
    struct Cancelled : std::exception {};

    /// Null if all are in use.
    Worker* borrow();
    void give_back(Worker& worker);
    /// An equal part of the cores, for each worker that is in use.
    int cores_each();

    std::vector<Scene> scenes_;
    int cores_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::mutex mutex_;
    /// The last is lent first.
    std::vector<Worker*> idle_;
    /// How many pictures all sources have handed on.
    std::atomic<std::int64_t> delivered_ = 0;
    std::atomic<bool> has_failed_ = false;
};

} // namespace seedreel
