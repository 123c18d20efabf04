#pragma once

#include "run/workers/render_task.hpp"
#include "run/workers/worker_pool.hpp"

#include <cstddef>
#include <cstdint>

namespace seedreel {

/// What a series of frames costs, in seconds of processor time for each frame.
struct FrameCosts {
    /// 0 until it has been measured.
    double drawing = 0;
    /// All that the main process does with the frame, such as encoding it.
    double consuming = 0;
};

struct Workload {
    std::int64_t frames_left = 0;
    std::size_t pixels = 0;
    int cores = 1;
    /// How many of them the consuming can use.
    int consumer_cores = 1;
    bool encodes_video = false;
};

/// How many workers should draw a series that has `present` now. One too many costs a start of Mesa, and
/// makes consumers redo what did not change, since they cannot compare frames of different workers. So a
/// light scene keeps to one.
std::size_t workers_wanted(const Workload& work, FrameCosts costs, std::size_t present);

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
