#pragma once

#include "gl/context/mesa.hpp"
#include "image/pass.hpp"
#include "image/plate.hpp"
#include "scene/scene.hpp"

namespace seedreel {

namespace gl {
struct Device;
}

class RendererSlot;

/// Which of a scene's pictures is wanted.
struct FrameType {
    Pass pass = Pass::color;
    Interlace interlace = Interlace::progressive;

    friend auto operator<=>(FrameType, FrameType) = default;
};

/// One of the frames that are made from a shared picture.
struct Finishing {
    /// Its front layers and its stamp are used.
    const Scene* scene = nullptr;
    FrameTime time;
    /// A series of frames keeps one slot, a small number, so that only what changed in it is redone.
    std::size_t slot = 0;
};

struct RenderedFrame {
    /// Its damage is against the last frame in its slot, of whatever scene and pass.
    ForAnyPass<Plate> plate;
    /// The hash of the simulation.
    std::uint64_t state = 0;
};

/// The frame path of one process, from a scene and a time to pixels. It keeps all that it made for the last
/// scene, size and pass, so a nearby frame of those is cheap. It knows a scene by its model, which each
/// loading makes anew, so two copies of a scene may differ only in their seeds.
class FrameRenderer {
public:
    explicit FrameRenderer(const Mesa& mesa);
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;
    ~FrameRenderer();

    /// The frame `offset` after the scene's start, which holds until the next call. `threads` may be used to
    /// reach a distant time.
    RenderedFrame draw(const Scene& scene, const Fraction& offset, Size size, FrameType type = {},
                       int threads = 1);

    /// Draws that frame's picture once, and finishes it in several ways.
    std::vector<RenderedFrame> draw(const Scene& scene, const Fraction& offset, Size size, FrameType type,
                                    int threads, std::span<const Finishing> finishings);

    /// About how many bytes a process needs to draw a scene, Mesa included.
    static double memory_for(const Scene& scene);
    /// And how many more for each further finishing.
    static double memory_to_finish(const Scene& scene);

private:
    std::unique_ptr<gl::Device> device_;
    std::unique_ptr<RendererSlot> slot_;
};

} // namespace seedreel
