#pragma once

#include "core/image/pixel_types.hpp"
#include "draw/gl/context/mesa.hpp"
#include "render/scene_renderer.hpp"

namespace seedreel {

class PassRenderer;

/// Which of a scene's images is wanted.
struct FrameType {
    Pass pass = Pass::color;
    Interlace interlace = Interlace::progressive;

    friend auto operator<=>(FrameType, FrameType) = default;
};

/// A request to render one image.
struct ImageRequest {
    /// The index of the scene, among those that the renderer was given.
    std::size_t scene = 0;
    std::int64_t seed = 0;
    /// The time after frame 0, in seconds.
    Fraction offset;
    Size size;
    FrameType type = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// A request to make one output's frame from a rendered image.
struct OutputRequest {
    /// The index of the scene whose front layers and stamp are drawn.
    std::size_t scene = 0;
    /// The frame's time after frame 0. It differs from the image's in a later repetition of a loop.
    Fraction offset;
    /// A small number that an output keeps from frame to frame, so that only what changed in it is redone.
    std::size_t slot = 0;
};

/// The entry to rendering for one process. It keeps the renderer of the last scene, size and pass that were
/// asked for, and the stages of each output, and replaces them when a request needs others.
class FrameRenderer {
public:
    /// The scenes must outlive the renderer.
    FrameRenderer(const Mesa& mesa, std::span<const Scene> scenes);
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;
    ~FrameRenderer();

    /// Renders an image once, and makes a frame from it for each output. A simulation may use `threads` to
    /// reach a distant time.
    RenderedFrames<ForAnyPass<Plate>> render(const ImageRequest& image,
                                             std::span<const OutputRequest> outputs, int threads = 1);
    /// How many images this renderer has rendered.
    [[nodiscard]] std::int64_t image_count() const { return image_count_; }

    /// About how many bytes a process needs to render a scene, Mesa included.
    static double memory_for(const Scene& scene);
    /// The extra bytes for each additional output.
    static double memory_per_output(const Scene& scene);

private:
    /// What is kept for one output.
    struct Slot {
        std::size_t scene = 0;
        std::optional<OutputStages> stages;
        /// The number of the last image that this output took, from 1.
        std::int64_t last_image = -1;
    };

    /// Makes the renderer that a request needs, unless the last request had the same.
    void prepare(const ImageRequest& image);
    /// Makes an output's slot ready for the current image. Returns whether the output missed the image
    /// before.
    bool prepare(const OutputRequest& output, Size size);

    std::span<const Scene> scenes_;
    std::unique_ptr<gl::Device> device_;
    /// The scene, size and pass that the one of the two renderers which exists was made for.
    std::optional<std::tuple<std::size_t, Size, Pass>> prepared_for_;
    std::optional<SceneRenderer> colors_;
    std::unique_ptr<PassRenderer> pass_;
    std::map<std::size_t, Slot> slots_;
    std::int64_t image_count_ = 0;
};

} // namespace seedreel
