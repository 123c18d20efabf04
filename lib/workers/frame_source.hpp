#pragma once

#include "workers/render_task.hpp"
#include "workers/worker_pool.hpp"

namespace seedreel {

/// How much work the receiver of a task's frames does, which decides how many workers it pays to use.
struct ConsumerLoad {
    /// How many cores the work on the finished frames can use.
    int cores = 1;
    bool encodes_video = false;
};

/// Where one thread gets its frames. It has one worker of the pool to itself. While drawing is what holds a
/// series back, it borrows idle ones too, and deals the frames among them.
class FrameSource {
public:
    /// The pool must have an idle worker.
    explicit FrameSource(WorkerPool& pool) : pool_(pool), workers_{pool.borrow()} {}
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;
    ~FrameSource();

    /// Waits for one frame. Let go of it before asking for many more: a worker has few buffers.
    std::shared_ptr<const Frame> draw(const ImageRequest& request);
    /// Calls `deliver` with each frame and the index of its output in turn, while later ones are being
    /// rendered. Returns how many images the workers say that they rendered.
    std::int64_t run(const RenderTask& task,
                     const std::function<void(std::shared_ptr<const Frame>, std::size_t)>& deliver,
                     ConsumerLoad load = {});

private:
    /// The least busy of the first `wanted` workers that can take an order, if any can. It borrows up to that
    /// many.
    Worker* worker_with_room(std::size_t wanted);
    void wait();
    void give_back_all_but(std::size_t kept);

    WorkerPool& pool_;
    /// The first is its own.
    std::vector<Worker*> workers_;
};

} // namespace seedreel
