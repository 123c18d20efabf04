#pragma once

#include "gl/renderer.hpp"
#include "pipeline/conveyor.hpp"
#include "pipeline/selection.hpp"

#include <functional>

namespace seedreel {

/// One consumer of a run's frames.
struct Tap {
    /// Whether it takes the frame at a position. Without it, it takes all.
    std::function<bool(std::int64_t)> wants;
    /// More than one only where the order of frames does not matter.
    std::vector<std::unique_ptr<Sink>> sinks;
    /// An encoder's threads wait for each other, and leave a core idle now and then. With this, and patches,
    /// drawing runs far ahead at a lower priority to use those moments. The thread cannot regain its
    /// priority.
    bool fills_pauses = false;

    explicit Tap(std::unique_ptr<Sink> sink, std::function<bool(std::int64_t)> filter = {})
        : wants(std::move(filter)) {
        sinks.push_back(std::move(sink));
    }
};

/// One thread's means of drawing: a renderer, and the scene that it last showed, kept where it was left.
class Studio {
public:
    /// `threads` may be used to reach a distant time.
    Studio(const Mesa& mesa, int threads) : renderer_(mesa), threads_(threads) {}

    /// The frame at `offset` after the scene's start, at `size` or else the scene's own.
    std::shared_ptr<const Frame> draw(const Scene& scene, const Fraction& offset,
                                      std::optional<Size> size = std::nullopt);

    /// Draws each frame of the stretch that a tap wants, while the taps' sinks work on earlier ones,
    /// and then finishes the sinks. Calls `drawn` after each frame.
    void run(const Scene& scene, const Selection& selection, Stretch stretch, std::vector<Tap> taps,
             const std::function<void()>& drawn = {});

private:
    /// Also gives the frame its state.
    const DrawList& describe(const Scene& scene, const Fraction& offset, Size size, Frame& frame);

    Renderer renderer_;
    int threads_;
    FramePool pool_;
    std::optional<Scene> scene_;
    std::unique_ptr<Simulation> simulation_;
    std::optional<DrawList> list_;
};

/// Calls `work(item, studio)` for items 0 to `count` - 1, on up to `workers` threads with a studio each.
/// The studios share `jobs` threads between them.
void in_studios(const Mesa& mesa, std::size_t count, int workers, int jobs,
                const std::function<void(std::size_t, Studio&)>& work);

/// How many of `wanted` workers fit in memory, when each draws frames of `size` and feeds `encoders`.
int workers_that_fit(int wanted, Size size, int encoders);

} // namespace seedreel
