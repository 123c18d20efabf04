#include "workers/worker_protocol.hpp"

#include "system/machine.hpp"
#include "system/stopwatch.hpp"

namespace seedreel {
namespace {

/// The most bytes that any of the scenes needs, in whole pages.
template <class Bytes> std::size_t room_for(std::span<const Scene> scenes, Bytes bytes) {
    constexpr std::size_t page = 4096;
    std::size_t most = 0;
    for (const Scene& scene : scenes) {
        most = std::max(most, bytes(scene.settings.size));
    }
    return (most / page + 1) * page;
}

/// The state of a worker process.
class OrderServer {
public:
    OrderServer(const WorkerSetup& setup, const FrameBuffers& buffers)
        : scenes_(setup.scenes), buffers_(buffers), mesa_(setup.gl, setup.raster_threads), renderer_(mesa_) {}

    void draw(const WorkerOrder& order, WorkerReply& reply) {
        const FrameRequest& frame = order.frame;
        const RenderedFrame drawn = renderer_.draw(scenes_[frame.scene].with_seed(frame.seed), frame.offset,
                                                   frame.size, frame.type, order.threads);
        std::visit([&](const auto& plate) { share(plate, order.buffer); }, drawn.plate);
        reply.serial = serial_;
        reply.state = drawn.state;
    }

private:
    /// Copies what has changed since the buffer's last frame.
    template <class Pixel> void share(const Plate<Pixel>& plate, std::size_t buffer) {
        const Stopwatch stopwatch(Phase::read);
        if (std::exchange(size_, plate.size()) != plate.size()) {
            changes_ = ChangeMap(size_);
        }
        changes_.mark(plate.damage, ++serial_);
        for (const Rect area : changes_.since(std::exchange(held_[buffer], serial_))) {
            copy(area, plate.image, buffers_.image<Pixel>(buffer, size_));
        }
        std::ranges::copy(changes_.serials(), buffers_.serials(buffer));
    }

    std::span<const Scene> scenes_;
    const FrameBuffers& buffers_;
    Mesa mesa_;
    FrameRenderer renderer_;
    /// Of the latest frame.
    Size size_;
    Serial serial_ = 0;
    ChangeMap changes_;
    /// The serial of the frame in each buffer.
    std::array<Serial, FrameBuffers::count> held_{};
};

} // namespace

FrameBuffers::FrameBuffers(std::span<const Scene> scenes)
    : pixel_bytes_(room_for(scenes, [](Size size) { return size.area() * sizeof(Color); })),
      stride_(pixel_bytes_ +
              room_for(scenes, [](Size size) { return ChangeMap::blocks_in(size) * sizeof(Serial); })),
      memory_(count * stride_) {}

ForAnyPass<FramePixels> FrameBuffers::pixels(std::size_t buffer, Size size, Pass pass) const {
    const std::array<ForAnyPass<FramePixels>, pass_names.size()> by_pass{
        image<const Color>(buffer, size), image<const Id>(buffer, size), image<const Distance>(buffer, size),
        image<const Normal>(buffer, size)};
    return by_pass[static_cast<std::size_t>(pass)];
}

Serial* FrameBuffers::serials(std::size_t buffer) const {
    return reinterpret_cast<Serial*>(memory_.data() + buffer * stride_ + pixel_bytes_);
}

void serve_orders(const WorkerSetup& setup, const FrameBuffers& buffers, const Channel& channel) {
    std::optional<OrderServer> server;
    double measured_at = -1;
    for (WorkerOrder order; channel.receive(order);) {
        WorkerReply reply;
        const double start = processor_seconds();
        try {
            if (!server) {
                server.emplace(setup, buffers);
            }
            if (order.frame.size.area() > 0) {
                server->draw(order, reply);
            }
        } catch (const std::exception& error) {
            failure_text(error).copy(reply.failure.data(), reply.failure.size() - 1);
        }
        reply.seconds = processor_seconds() - start;
        // Asking the kernel takes as long as a small frame.
        if (constexpr double interval = 0.005; start + reply.seconds > measured_at + interval) {
            reply.peak_memory = peak_memory();
            measured_at = start + reply.seconds;
        }
        if (!channel.send(reply)) {
            return;
        }
    }
}

} // namespace seedreel
