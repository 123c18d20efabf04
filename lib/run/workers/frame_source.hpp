#pragma once

#include "run/workers/render_task.hpp"
#include "run/workers/worker_pool.hpp"

#include <cstddef>
#include <cstdint>

namespace seedreel {

/// The cost of each frame of a task, in seconds of processor time.
struct FrameCosts {
    /// The seconds that a worker needs to render a frame. It is 0 until it has been measured.
    double drawing = 0;
    /// The seconds that the main process spends on each frame, for example to encode it.
    double consuming = 0;
};

struct Workload {
    std::int64_t frames_left = 0;
    std::size_t pixels = 0;
    int cores = 1;
    /// How many cores the main process can use to consume frames, for example to encode them.
    int consumer_cores = 1;
    bool encodes_video = false;
};

/// Returns how many workers should render a task that now has `present` workers. A needless worker costs a
/// start of Mesa, and makes consumers redo pixels that did not change, since they cannot compare frames from
/// different workers. So a scene that is cheap to render keeps to one worker.
std::size_t workers_wanted(const Workload& work, FrameCosts costs, std::size_t present);

/// How much work the receiver of a task's frames does, which decides how many workers it pays to use.
struct ConsumerLoad {
    /// How many cores the work on the finished frames can use.
    int cores = 1;
    bool encodes_video = false;
};

/// A FrameSource supplies one thread with rendered frames. It holds one worker of the pool for its whole
/// life. While rendering is a task's bottleneck, it also borrows idle workers, and deals the frames among
/// them.
class FrameSource {
public:
    /// The pool must have an idle worker.
    explicit FrameSource(WorkerPool& pool) : pool_(pool), workers_{pool.borrow()} {}
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;
    ~FrameSource();

    /// Renders one frame, and waits for it. Release the frame before asking for many more, because it
    /// occupies one of the worker's few buffers.
    std::shared_ptr<const Frame> draw(const ImageRequest& request);
    /// Renders a task. Calls `deliver` with each frame and the index of its output, in order, while later
    /// frames are being rendered. Returns how many images the workers report that they rendered.
    std::int64_t run(const RenderTask& task,
                     const std::function<void(std::shared_ptr<const Frame>, std::size_t)>& deliver,
                     ConsumerLoad load = {});

private:
    /// Borrows idle workers until this source has `wanted` of them. Returns the least busy of the first
    /// `wanted` workers that can take an order, or null if none can.
    Worker* worker_with_room(std::size_t wanted);
    void wait();
    void give_back_all_but(std::size_t kept);

    WorkerPool& pool_;
    /// The workers that this source holds. It keeps the first for its whole life, and borrows the others
    /// during a task.
    std::vector<Worker*> workers_;
};

} // namespace seedreel
