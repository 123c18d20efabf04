#pragma once

#include "core/image/frame.hpp"

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace seedreel {

/// A Sink consumes finished frames, for example by encoding them to a file. It gets frames in ascending
/// order, from one thread at a time. `finish` completes the output, and may throw. A sink that is destroyed
/// before `finish` removes its unfinished output.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    virtual void write(const Frame& frame) = 0;
    virtual void finish() {}
};

/// Hands frames to sinks, each of which runs on a separate thread. Every frame goes to just one sink, so a
/// queue has several sinks only if the order of frames does not matter.
class SinkQueue {
public:
    explicit SinkQueue(std::vector<std::unique_ptr<Sink>> sinks);
    SinkQueue(const SinkQueue&) = delete;
    SinkQueue& operator=(const SinkQueue&) = delete;
    /// If `finish` was not called, the destructor drops the waiting frames and leaves the sinks unfinished.
    ~SinkQueue();

    /// Queues a frame for the next free sink. Rethrows the exception of any sink that has failed.
    void push(std::shared_ptr<const Frame> frame);
    /// Waits until all queued frames are written, and finishes each sink. Rethrows any sink's exception.
    void finish();

private:
    void serve(Sink& sink);
    void stop();

    std::vector<std::unique_ptr<Sink>> sinks_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::shared_ptr<const Frame>> waiting_;
    bool closed_ = false;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

} // namespace seedreel
