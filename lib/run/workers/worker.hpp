#pragma once

#include "core/image/frame.hpp"
#include "run/workers/worker_protocol.hpp"

#include <atomic>
#include <deque>

namespace seedreel {

/// The main process's handle on one worker process, which has a separate Mesa context and renders frames on
/// request. Workers are processes because llvmpipe rasterises for only one context of a process at a time.
///
/// Only one thread may use a Worker at a time, but any thread may release its frames. If the process fails or
/// dies, the call that finds out throws a MachineError.
class Worker {
public:
    /// Forks the process, which costs almost nothing until it gets its first order.
    Worker(std::size_t number, const WorkerSetup& setup);

    /// Tells the worker to load Mesa now, rather than when its first frame is ordered.
    void start();
    /// Returns whether the worker can take another order now: it has a free buffer, and at most one order
    /// that it has not answered.
    [[nodiscard]] bool has_room() const;
    /// Returns how many orders the worker has yet to answer.
    [[nodiscard]] std::size_t backlog() const { return waiting_.size() + ordered_.size(); }
    /// Orders one image, and a frame from it for each output. `positions` has each frame's position.
    void order(const ImageRequest& image, std::vector<OutputRequest> outputs,
               std::span<const std::int64_t> positions, int threads);

    /// Waits up to 50 ms for any of the workers to reply or to get a buffer back. It then reads the replies,
    /// and sends any orders that were waiting for a buffer.
    static void wait_for_any(std::span<Worker* const> workers);

    struct Drawn {
        /// The finished frame. Its shared buffer becomes free when the last copy of this pointer is released.
        std::shared_ptr<const Frame> frame;
        /// The processor time that the worker spent on the frame, in seconds.
        double seconds = 0;
        std::int64_t images_rendered = 0;
    };
    /// Takes the oldest finished frame that has not yet been collected. Returns nothing if no frame is ready.
    std::optional<Drawn> collect();

    /// Returns the processor time that the worker has spent on its orders, in seconds.
    [[nodiscard]] double seconds() const { return seconds_; }
    /// Returns the most memory that the worker has held, in bytes.
    [[nodiscard]] std::int64_t peak_memory() const { return peak_memory_; }
    void stop() const { process_.stop(); }

private:
    struct Buffer {
        Frame frame;
        std::atomic<bool> is_taken = false;
    };

    [[nodiscard]] bool can_send() const;
    void send_waiting();
    void send(const WorkerOrder& order);
    void receive();
    [[noreturn]] void report_death();

    std::size_t number_;
    FrameBuffers shared_;
    std::array<Buffer, FrameBuffers::count> buffers_;
    /// An eventfd that is signalled when a frame is released, which frees its buffer.
    Descriptor buffer_returned_;
    ChildProcess process_;
    /// The orders that cannot be sent until the worker has room, each with its frame's position.
    std::deque<std::pair<WorkerOrder, std::int64_t>> waiting_;
    /// The orders that have been sent to the worker and not yet answered.
    std::deque<WorkerOrder> ordered_;
    /// The outputs of the image that was ordered last.
    std::vector<OutputRequest> outputs_;
    std::deque<Drawn> drawn_;
    double seconds_ = 0;
    /// The processor time of the order that was answered last, in seconds.
    double last_seconds_ = 0;
    std::int64_t peak_memory_ = 0;
};

} // namespace seedreel
