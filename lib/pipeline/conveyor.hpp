#pragma once

#include "output/sink.hpp"

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace seedreel {

/// Frame buffers that are lent out and come back. Their number bounds how far drawing runs ahead.
class FramePool {
public:
    /// Waits while `most` are out. The buffer comes back when its last holder lets go.
    std::shared_ptr<Frame> borrow(std::size_t most);

private:
    std::mutex mutex_;
    std::condition_variable returned_;
    std::vector<std::unique_ptr<Frame>> all_;
    std::vector<Frame*> free_;
};

/// Carries frames to sinks, each on a thread of its own. Every frame goes to one of them.
class Conveyor {
public:
    explicit Conveyor(std::vector<std::unique_ptr<Sink>> sinks);
    Conveyor(const Conveyor&) = delete;
    Conveyor& operator=(const Conveyor&) = delete;
    /// Without `finish`, it drops the waiting frames and leaves the sinks unfinished.
    ~Conveyor();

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
