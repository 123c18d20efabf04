#pragma once

#include "compose/compositor.hpp"
#include "compose/transition.hpp"
#include "render/scene_renderer.hpp"

namespace seedreel {

/// Makes the frames of an edit. Each shot's picture is a finished frame of its own scene. Two are mixed in a
/// transition, and the result goes through the edit's own stages. No more than two shots are alive at once.
class EditRenderer final : public SceneRenderer {
public:
    EditRenderer(gl::Device& device, const Scene& edit, Size size)
        : device_(device), edit_(edit), size_(size), compositor_(edit, size) {}

    RenderedFrame frame(std::int64_t seed, const FrameTime& time, Interlace interlace, int threads,
                        const TakeExposure& take) override;

private:
    /// `state` is set if it is empty.
    Plate<Color> shots_at(const FrameTime& time, std::int64_t seed, int threads,
                          std::optional<std::uint64_t>& state);

    gl::Device& device_;
    Scene edit_;
    Size size_;
    /// Shots take them in turn.
    std::array<RendererSlot, 2> slots_;
    /// The shot that the last picture was of.
    std::optional<std::size_t> last_shown_;
    /// What the first shot comes out of, unless the edit loops.
    Image blank_;
    TransitionMixer mixer_;
    Compositor compositor_;
};

} // namespace seedreel
