#include "run/workers/sink.hpp"

#include "core/system/interrupt.hpp"

namespace seedreel {

SinkQueue::SinkQueue(std::vector<std::unique_ptr<Sink>> sinks) : sinks_(std::move(sinks)) {
    try {
        for (const auto& sink : sinks_) {
            threads_.emplace_back([this, &sink] { serve(*sink); });
        }
    } catch (...) {
        stop();
        throw;
    }
}

SinkQueue::~SinkQueue() {
    {
        const std::scoped_lock lock(mutex_);
        waiting_.clear();
    }
    stop();
}

void SinkQueue::stop() {
    {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
    threads_.clear();
}

void SinkQueue::push(std::shared_ptr<const Frame> frame) {
    {
        const std::scoped_lock lock(mutex_);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        waiting_.push_back(std::move(frame));
    }
    changed_.notify_one();
}

void SinkQueue::finish() {
    stop();
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    for (const auto& sink : sinks_) {
        sink->finish();
    }
}

void SinkQueue::serve(Sink& sink) {
    try {
        while (true) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [this] { return closed_ || !waiting_.empty(); });
            if (waiting_.empty()) {
                return;
            }
            const std::shared_ptr<const Frame> frame = std::move(waiting_.front());
            waiting_.pop_front();
            lock.unlock();
            throw_if_interrupted();
            sink.write(*frame);
        }
    } catch (...) {
        // Releasing the waiting frames frees their buffers. That wakes the thread that pushes frames, which
        // then learns of the failure.
        const std::scoped_lock lock(mutex_);
        failure_ = failure_ ? failure_ : std::current_exception();
        waiting_.clear();
    }
}

} // namespace seedreel
