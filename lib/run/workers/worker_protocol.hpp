// This file defines the messages between the main process and a worker process. The worker answers each
// WorkerOrder with a WorkerReply, in order, and the pixels travel through shared memory.
#pragma once

#include "core/image/frame.hpp"
#include "core/system/child_process.hpp"
#include "draw/gl/context/mesa.hpp"
#include "render/frame_renderer.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The most outputs that can make their frames from one rendered image.
inline constexpr std::size_t most_outputs_per_image = 32;

/// An order asks a worker for one output's frame. The frames of one image are ordered one after another, as
/// buffers become free. The order for the first frame makes the worker render the image, and is followed by a
/// message with all the OutputRequests.
struct WorkerOrder {
    /// The image to render. If its size is zero, the order only asks the worker to load Mesa.
    ImageRequest image;
    /// How many outputs make a frame from the image.
    std::size_t output_count = 0;
    /// The index of the output whose frame this order asks for.
    std::size_t output = 0;
    /// The index of the shared buffer that gets the frame.
    std::size_t buffer = 0;
    /// How many threads the simulation may use to reach a distant time.
    int threads = 1;
};

struct WorkerReply {
    Serial serial = 0;
    std::uint64_t state = 0;
    /// How many images the worker rendered for this order.
    std::int64_t images_rendered = 0;
    /// The processor time that the order took, in seconds.
    double seconds = 0;
    /// The most memory that the worker has held, in bytes. It is 0 if it was not measured for this order.
    std::int64_t peak_memory = 0;
    /// The null-terminated error message if the order failed, which the main process throws as a
    /// MachineError. It is empty if the order succeeded.
    std::array<char, 1024> failure{};
};

/// The frame buffers that one worker shares with the main process. Each buffer holds a frame's pixels,
/// followed by the serial numbers of its ChangeMap.
class FrameBuffers {
public:
    /// Each worker has four buffers: one is being drawn, one or two are being encoded, and one waits between.
    /// A worker whose frames are slow to draw uses only two of them.
    static constexpr std::size_t count = 4;

    /// Allocates buffers that can each hold a frame of the largest of `scenes`.
    explicit FrameBuffers(std::span<const Scene> scenes);

    template <class Pixel> [[nodiscard]] ImageSpan<Pixel> image(std::size_t buffer, Size size) const {
        static_assert(sizeof(Pixel) == sizeof(Color));
        return {reinterpret_cast<Pixel*>(memory_.data() + buffer * stride_), size};
    }
    [[nodiscard]] ForAnyPass<FramePixels> pixels(std::size_t buffer, Size size, Pass pass) const;
    [[nodiscard]] Serial* serials(std::size_t buffer) const;
    [[nodiscard]] const SharedMemory& memory() const { return memory_; }

private:
    /// The bytes that are reserved for one buffer's pixels.
    std::size_t pixel_bytes_;
    /// The bytes from the start of one buffer to the start of the next.
    std::size_t stride_;
    SharedMemory memory_;
};

/// The scenes and Mesa settings that every worker of a pool is started with.
struct WorkerSetup {
    std::span<const Scene> scenes;
    GlChoice gl = GlChoice::automatic;
    int raster_threads = 0;
};

/// Runs a worker process's main loop, which serves orders until the channel closes. Mesa is loaded when the
/// first order arrives.
void serve_orders(const WorkerSetup& setup, const FrameBuffers& buffers, const Channel& channel);

} // namespace seedreel
