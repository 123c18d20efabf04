#pragma once

#include "core/image/frame.hpp"

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace seedreel {

/// The end of the frame path. It is given frames in rising order, on one thread at a time. A sink that is
/// destroyed before `finish`, which can fail, removes what it had begun.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    virtual void write(const Frame& frame) = 0;
    virtual void finish() {}
};

/// Hands frames to sinks that each run on a thread of their own. Every frame goes to just one of them, so
/// there are several only where the order of frames does not matter.
class SinkQueue {
public:
    explicit SinkQueue(std::vector<std::unique_ptr<Sink>> sinks);
    SinkQueue(const SinkQueue&) = delete;
    SinkQueue& operator=(const SinkQueue&) = delete;
    /// Without `finish`, it drops the waiting frames and leaves the sinks unfinished.
    ~SinkQueue();

    /// These two rethrow what a sink threw.
    void push(std::shared_ptr<const Frame> frame);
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
