#pragma once

#include "core/image/pixel_types.hpp"
#include "draw/gl/context/mesa.hpp"
#include "render/scene_renderer.hpp"

namespace seedreel {

class PassRenderer;

/// A FrameType says which pass of a scene is wanted, and whether the frame is interlaced.
struct FrameType {
    Pass pass = Pass::color;
    Interlace interlace = Interlace::progressive;

    friend auto operator<=>(FrameType, FrameType) = default;
};

/// A request to render one scene at one seed, time and size, up to the end of the lens.
struct ImageRequest {
    /// The index of the scene to render, among the scenes that the FrameRenderer was given.
    std::size_t scene = 0;
    std::int64_t seed = 0;
    /// The image's time after frame 0, in seconds.
    Fraction offset;
    Size size;
    FrameType type = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// A request to make one output's frame from a rendered image.
struct OutputRequest {
    /// The index of the scene whose front layers and stamp are drawn.
    std::size_t scene = 0;
    /// The output frame's time after frame 0, in seconds. It differs from the rendered image's time in a
    /// later repetition of a loop.
    Fraction offset;
    /// The slot is a small number that identifies the output from frame to frame, so that the renderer can
    /// keep the output's stages and redo only what changed.
    std::size_t slot = 0;
};

/// The entry point for rendering in one process. It keeps the renderer for the last scene, size and pass that
/// were requested, and the stages of each output. It replaces them when a request needs different ones.
class FrameRenderer {
public:
    /// The scenes must outlive the renderer.
    FrameRenderer(const Mesa& mesa, std::span<const Scene> scenes);
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;
    ~FrameRenderer();

    /// Renders an image once, and makes a frame from it for each output. The simulation may use up to
    /// `threads` threads to seek to a distant time.
    RenderedFrames<ForAnyPass<Plate>> render(const ImageRequest& image,
                                             std::span<const OutputRequest> outputs, int threads = 1);
    /// Returns how many images this renderer has rendered.
    [[nodiscard]] std::int64_t image_count() const { return image_count_; }

    /// Estimates how many bytes a process needs to render a scene, Mesa included.
    static double memory_for(const Scene& scene);
    /// Estimates the extra bytes that a process needs for each additional output that shares a scene's
    /// images.
    static double memory_per_output(const Scene& scene);

private:
    /// The state that the renderer keeps for one output from frame to frame.
    struct Slot {
        std::size_t scene = 0;
        std::optional<OutputStages> stages;
        /// The number of the last rendered image that this output used, counted from 1. It is -1 before the
        /// first.
        std::int64_t last_image = -1;
    };

    /// Creates the renderer that a request needs, unless the last request had the same scene, size and pass.
    void prepare(const ImageRequest& image);
    /// Makes an output's slot ready for the current image. Returns true if the output did not use the
    /// previous image, so that its whole frame must be redone.
    bool prepare(const OutputRequest& output, Size size);

    std::span<const Scene> scenes_;
    std::unique_ptr<gl::Device> device_;
    /// The scene index, size and pass that the current renderer (`colors_` or `pass_`) was created for.
    std::optional<std::tuple<std::size_t, Size, Pass>> prepared_for_;
    std::optional<SceneRenderer> colors_;
    std::unique_ptr<PassRenderer> pass_;
    std::map<std::size_t, Slot> slots_;
    std::int64_t image_count_ = 0;
};

} // namespace seedreel
