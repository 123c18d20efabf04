#include "run/workers/worker.hpp"

#include "core/system/interrupt.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <utility>

namespace seedreel {

Worker::Worker(std::size_t number, const WorkerSetup& setup)
    : number_(number), shared_(setup.scenes), buffer_returned_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)),
      process_([&](const Channel& channel) { serve_orders(setup, shared_, channel); }) {
    shared_.memory().stop_sharing();
}

void Worker::start() { send({}); }

bool Worker::can_send() const {
    // A buffer takes memory only once it is used. When drawing is slow, two buffers keep a worker busy: one
    // is drawn while the other is encoded.
    constexpr double slow_frame_seconds = 0.025;
    const std::size_t usable = last_seconds_ > slow_frame_seconds ? 2 : buffers_.size();
    const auto taken =
        std::ranges::count_if(buffers_, [](const Buffer& each) { return each.is_taken.load(); });
    return ordered_.size() < 2 && std::cmp_less(taken, usable);
}

bool Worker::has_room() const { return waiting_.empty() && can_send(); }

void Worker::order(const ImageRequest& image, std::vector<OutputRequest> outputs,
                   std::span<const std::int64_t> positions, int threads) {
    outputs_ = std::move(outputs);
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        waiting_.emplace_back(WorkerOrder{image, outputs_.size(), i, 0, threads}, positions[i]);
    }
    send_waiting();
}

void Worker::send_waiting() {
    for (; !waiting_.empty() && can_send(); waiting_.pop_front()) {
        auto& [order, position] = waiting_.front();
        // The free buffer that holds the most recent frame is chosen, since it needs the least copying.
        std::int64_t latest = -1;
        for (std::size_t i = 0; i < buffers_.size(); ++i) {
            if (!buffers_[i].is_taken && buffers_[i].frame.id.serial > latest) {
                order.buffer = i;
                latest = buffers_[i].frame.id.serial;
            }
        }
        buffers_[order.buffer].is_taken = true;
        buffers_[order.buffer].frame.position = position;
        send(order);
    }
}

void Worker::send(const WorkerOrder& order) {
    ordered_.push_back(order);
    const Channel& channel = process_.channel();
    const bool begins_image = order.output == 0 && order.output_count > 0;
    if (!channel.send(order) || (begins_image && !channel.send_all<OutputRequest>(outputs_))) {
        report_death();
    }
}

void Worker::receive() {
    WorkerReply reply;
    if (!process_.channel().receive(reply)) {
        report_death();
    }
    if (reply.failure.front() != '\0') {
        throw MachineError(reply.failure.data());
    }
    last_seconds_ = reply.seconds;
    seconds_ += reply.seconds;
    peak_memory_ = std::max(peak_memory_, reply.peak_memory);
    const WorkerOrder order = ordered_.front();
    ordered_.pop_front();
    const Size size = order.image.size;
    if (size.area() == 0) {
        return;
    }

    Buffer& buffer = buffers_[order.buffer];
    Frame& frame = buffer.frame;
    frame.pixels = shared_.pixels(order.buffer, size, order.image.type.pass);
    frame.changes = ChangeMap(size);
    std::copy_n(shared_.serials(order.buffer), frame.changes.serials().size(),
                frame.changes.serials().begin());
    frame.id = {number_, reply.serial};
    frame.state = reply.state;
    const auto give_back = [this, &buffer](const Frame*) {
        buffer.is_taken = false;
        eventfd_write(buffer_returned_.number(), 1);
    };
    drawn_.push_back({{&frame, give_back}, reply.seconds, reply.images_rendered});
}

void Worker::report_death() {
    const std::string end = process_.wait();
    throw MachineError(
        fmt::format("a worker process that draws frames ended with {}; if memory ran out, try a "
                    "smaller size or fewer --jobs",
                    end));
}

void Worker::wait_for_any(std::span<Worker* const> workers) {
    // The wait has a timeout because a signal may go to another thread, and would then not end it.
    constexpr int milliseconds = 50;
    std::vector<pollfd> events;
    for (const Worker* worker : workers) {
        events.push_back({worker->process_.channel().descriptor(), POLLIN, 0});
        events.push_back({worker->buffer_returned_.number(), POLLIN, 0});
    }
    poll(events.data(), events.size(), milliseconds);
    throw_if_interrupted();
    for (std::size_t i = 0; i < workers.size(); ++i) {
        if (events[2 * i].revents != 0) {
            workers[i]->receive();
        }
        if (eventfd_t count = 0; events[2 * i + 1].revents != 0) {
            eventfd_read(events[2 * i + 1].fd, &count);
        }
        workers[i]->send_waiting();
    }
}

std::optional<Worker::Drawn> Worker::collect() {
    if (drawn_.empty()) {
        return std::nullopt;
    }
    Drawn oldest = std::move(drawn_.front());
    drawn_.pop_front();
    return oldest;
}

} // namespace seedreel
