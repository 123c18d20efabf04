// What the main process and a worker process say to each other. The worker answers each WorkerOrder with a
// WorkerReply, in turn, and the pixels travel through memory that they share.
#pragma once

#include "core/image/frame.hpp"
#include "core/system/child_process.hpp"
#include "draw/gl/context/mesa.hpp"
#include "render/frame_renderer.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// How many outputs can make a frame from one rendered image.
inline constexpr std::size_t most_outputs_per_image = 32;

/// Asks a worker for one output's frame. The frames of one image are ordered one after another, as buffers
/// come free. The order for the first has the image rendered, and is followed by a message with the
/// OutputRequests.
struct WorkerOrder {
    /// An image with no area asks only for Mesa to be started.
    ImageRequest image;
    /// How many outputs the image has, and the index of the one whose frame is wanted now.
    std::size_t output_count = 0;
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
    /// The processor time that the order took, and the most memory that the worker has held, in bytes.
    double seconds = 0;
    std::int64_t peak_memory = 0;
    /// The message of a MachineError, ending in a zero. Empty if all went well.
    std::array<char, 1024> failure{};
};

/// The frame buffers that one worker shares with the main process. Each has pixels, and a ChangeMap's
/// serials.
class FrameBuffers {
public:
    /// One is being drawn, one or two are being encoded, and one waits between.
    static constexpr std::size_t count = 4;

    /// With room for a frame of any of these scenes, or a smaller one.
    explicit FrameBuffers(std::span<const Scene> scenes);

    template <class Pixel> [[nodiscard]] ImageSpan<Pixel> image(std::size_t buffer, Size size) const {
        static_assert(sizeof(Pixel) == sizeof(Color));
        return {reinterpret_cast<Pixel*>(memory_.data() + buffer * stride_), size};
    }
    [[nodiscard]] ForAnyPass<FramePixels> pixels(std::size_t buffer, Size size, Pass pass) const;
    [[nodiscard]] Serial* serials(std::size_t buffer) const;
    [[nodiscard]] const SharedMemory& memory() const { return memory_; }

private:
    /// The bytes of a buffer's pixels, and of the whole buffer.
    std::size_t pixel_bytes_;
    std::size_t stride_;
    SharedMemory memory_;
};

/// How every worker of a pool draws.
struct WorkerSetup {
    std::span<const Scene> scenes;
    GlChoice gl = GlChoice::automatic;
    int raster_threads = 0;
};

/// The whole life of a worker process: it serves orders until the channel closes. Mesa is loaded for the
/// first.
void serve_orders(const WorkerSetup& setup, const FrameBuffers& buffers, const Channel& channel);

} // namespace seedreel
