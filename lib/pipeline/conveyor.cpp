#include "pipeline/conveyor.hpp"

#include "core/interrupt.hpp"

namespace seedreel {

std::shared_ptr<Frame> FramePool::borrow(std::size_t most) {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return all_.size() - free_.size() < most; });
    if (free_.empty()) {
        free_.push_back(all_.emplace_back(std::make_unique<Frame>()).get());
    }
    // The one that came back last has the least to catch up on.
    Frame* frame = free_.back();
    free_.pop_back();
    lock.unlock();
    return {frame, [this](Frame* used) {
                const std::scoped_lock guard(mutex_);
                free_.push_back(used);
                returned_.notify_one();
            }};
}

Conveyor::Conveyor(std::vector<std::unique_ptr<Sink>> sinks) : sinks_(std::move(sinks)) {
    try {
        for (const auto& sink : sinks_) {
            threads_.emplace_back([this, &sink] { serve(*sink); });
        }
    } catch (...) {
        stop();
        throw;
    }
}

Conveyor::~Conveyor() {
    {
        const std::scoped_lock lock(mutex_);
        waiting_.clear();
    }
    stop();
}

void Conveyor::stop() {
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

void Conveyor::push(std::shared_ptr<const Frame> frame) {
    {
        const std::scoped_lock lock(mutex_);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        waiting_.push_back(std::move(frame));
    }
    changed_.notify_one();
}

void Conveyor::finish() {
    stop();
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    for (const auto& sink : sinks_) {
        sink->finish();
    }
}

void Conveyor::serve(Sink& sink) {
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
        // Giving the frames back wakes the drawing thread, which then learns of the failure.
        const std::scoped_lock lock(mutex_);
        failure_ = failure_ ? failure_ : std::current_exception();
        waiting_.clear();
    }
}

} // namespace seedreel
