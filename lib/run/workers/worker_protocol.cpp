#include "run/workers/worker_protocol.hpp"

#include "core/system/machine.hpp"
#include "core/system/stopwatch.hpp"

namespace seedreel {
namespace {

/// Returns the largest `bytes(size)` over the scenes' frame sizes, rounded up to whole pages.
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
        : buffers_(buffers), mesa_(setup.gl, setup.raster_threads), renderer_(mesa_, setup.scenes) {}

    void draw(const WorkerOrder& order, std::span<const OutputRequest> outputs, WorkerReply& reply) {
        const std::int64_t images_before = renderer_.image_count();
        if (order.output == 0) {
            rendered_ = renderer_.render(order.image, outputs, order.threads);
        }
        std::visit([&](const auto& plate) { share(plate, outputs[order.output].slot, order.buffer); },
                   rendered_.frames[order.output]);
        reply.serial = serial_;
        reply.state = rendered_.state;
        reply.images_rendered = renderer_.image_count() - images_before;
    }

private:
    /// Copies a frame into a shared buffer. Only the pixels that changed since that buffer's last frame are
    /// copied.
    template <class Pixel> void share(const Plate<Pixel>& plate, std::size_t slot, std::size_t buffer) {
        const Stopwatch stopwatch(Phase::read);
        auto& [size, changes] = slots_[slot];
        if (std::exchange(size, plate.size()) != plate.size()) {
            changes = ChangeMap(size);
        }
        changes.mark(plate.dirty, ++serial_);
        const auto [last_slot, last_serial] = std::exchange(held_[buffer], {slot, serial_});
        for (const Rect area : changes.since(last_slot == slot ? last_serial : 0)) {
            copy(area, plate.image, buffers_.image<Pixel>(buffer, size));
        }
        std::ranges::copy(changes.serials(), buffers_.serials(buffer));
    }

    const FrameBuffers& buffers_;
    Mesa mesa_;
    FrameRenderer renderer_;
    /// The frames that were made from the latest image, one for each output.
    RenderedFrames<ForAnyPass<Plate>> rendered_;
    /// The serial number of the last frame that was copied to a shared buffer.
    Serial serial_ = 0;
    /// For each output slot, the size of its frames and the map of when each block last changed.
    std::array<std::pair<Size, ChangeMap>, most_outputs_per_image> slots_;
    /// For each shared buffer, the output slot and the serial number of the frame that it holds.
    std::array<std::pair<std::size_t, Serial>, FrameBuffers::count> held_{};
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
    std::vector<OutputRequest> outputs;
    for (WorkerOrder order; channel.receive(order);) {
        outputs.resize(order.output_count);
        if (order.output == 0 && !outputs.empty() && !channel.receive_all(std::span(outputs))) {
            return;
        }
        WorkerReply reply;
        const double start = processor_seconds();
        try {
            if (!server) {
                server.emplace(setup, buffers);
            }
            if (order.image.size.area() > 0) {
                server->draw(order, outputs, reply);
            }
        } catch (const std::exception& error) {
            failure_text(error).copy(reply.failure.data(), reply.failure.size() - 1);
        }
        reply.seconds = processor_seconds() - start;
        // Peak memory is read at most every 5 ms, because reading it takes as long as a small frame.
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
