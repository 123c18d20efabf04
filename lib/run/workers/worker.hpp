#pragma once

#include "core/image/frame.hpp"
#include "run/workers/worker_protocol.hpp"

#include <atomic>
#include <deque>

namespace seedreel {

/// The main process's handle on one worker process, which has a Mesa context of its own and draws what it is
/// asked to. Workers are processes because llvmpipe rasterises for only one context of a process at a time.
///
/// One thread uses it at a time, but any thread may let go of its frames. If the worker fails or dies, the
/// call that finds out throws a MachineError.
class Worker {
public:
    /// Forks the process, which costs almost nothing until it gets its first order.
    Worker(std::size_t number, const WorkerSetup& setup);

    /// Has it load Mesa now, and not for its first frame.
    void start();
    /// Whether it has a free buffer, and is not already one frame behind.
    [[nodiscard]] bool has_room() const;
    /// How many orders it has yet to answer.
    [[nodiscard]] std::size_t backlog() const { return waiting_.size() + ordered_.size(); }
    /// Orders one image, and a frame from it for each output. `positions` has each frame's position.
    void order(const ImageRequest& image, std::vector<OutputRequest> outputs,
               std::span<const std::int64_t> positions, int threads);

    /// Waits a short time for any of these workers to answer or to get a buffer back, and takes in the
    /// answers.
    static void wait_for_any(std::span<Worker* const> workers);

    struct Drawn {
        /// Its buffer is free again when the last holder lets go.
        std::shared_ptr<const Frame> frame;
        /// The processor time that it took.
        double seconds = 0;
        std::int64_t images_rendered = 0;
    };
    /// The oldest frame that has been answered and not yet collected, if there is one.
    std::optional<Drawn> collect();

    /// The processor time that it has used, and the most memory that it has held.
    [[nodiscard]] double seconds() const { return seconds_; }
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
    /// An eventfd that is signalled when a buffer comes back.
    Descriptor buffer_returned_;
    ChildProcess process_;
    /// Those that have no buffer yet, with their positions; and those that have been sent.
    std::deque<std::pair<WorkerOrder, std::int64_t>> waiting_;
    std::deque<WorkerOrder> ordered_;
    /// The outputs of the image that was ordered last.
    std::vector<OutputRequest> outputs_;
    std::deque<Drawn> drawn_;
    double seconds_ = 0;
    std::int64_t peak_memory_ = 0;
};

} // namespace seedreel
