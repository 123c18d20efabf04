#pragma once

#include "run/workers/worker.hpp"

#include <mutex>

namespace seedreel {

class FrameSource;

/// The cores and the GL backend that a command is to use.
struct Resources {
    /// How many cores the command may use, from `--jobs`.
    int cores = 1;
    GlChoice gl = GlChoice::automatic;
};

/// All the worker processes of a run. Every command that draws creates one pool, before it starts any thread,
/// and gets its frames through a FrameSource. No worker outlives the pool.
class WorkerPool {
public:
    /// Forks workers that can render any of `scenes`, with any seed. There is one worker for each core, but
    /// no more than `most_frames`, and no more than fit in memory once `reserved` bytes are set aside. The
    /// first worker starts to load Mesa at once.
    WorkerPool(std::vector<Scene> scenes, Resources resources, std::int64_t most_frames, double reserved = 0);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool();

    /// Estimates the bytes that one worker needs to render a scene, including its shared frame buffers.
    static double memory_per_worker(const Scene& scene);
    /// Returns how many bytes a run may plan to use, which is three quarters of the available memory.
    static double memory_budget();

    /// Waits until the first worker has loaded Mesa. Throws a MachineError if loading fails.
    void require_mesa();
    /// Calls `work(item, source)` for items 0 to `count` - 1, on up to `threads` threads, each of which has a
    /// separate FrameSource. The first exception stops all the threads, and is rethrown.
    void for_each(std::size_t count, int threads, const std::function<void(std::size_t, FrameSource&)>& work);

    [[nodiscard]] int cores() const { return cores_; }
    /// Returns the processor seconds that all the workers have used. Call it only while they are idle.
    [[nodiscard]] double seconds() const;
    /// Returns the sum of the workers' peak memory, in bytes. Call it only while they are idle.
    [[nodiscard]] std::int64_t peak_memory() const;

private:
    friend class FrameSource;

    /// This exception unwinds the other threads of `for_each` when one thread has failed.
    struct Cancelled : std::exception {};

    /// Takes an idle worker from the pool. Returns null if all workers are in use.
    Worker* borrow();
    void give_back(Worker& worker);
    /// Returns the number of cores divided by the number of workers in use, and at least 1.
    int cores_each();

    std::vector<Scene> scenes_;
    int cores_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::mutex mutex_;
    /// The workers that are not in use. `borrow` takes the last one first.
    std::vector<Worker*> idle_;
    /// How many rendered images all of the pool's FrameSources have delivered.
    std::atomic<std::int64_t> delivered_ = 0;
    std::atomic<bool> has_failed_ = false;
};

} // namespace seedreel
