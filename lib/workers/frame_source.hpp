#pragma once

#include "render/selection.hpp"
#include "workers/worker_pool.hpp"

namespace seedreel {

/// One of those that make their frames from a series' pictures.
struct Sharer {
    /// The scene that finishes them, by its index among the pool's.
    std::size_t scene;
    /// Added to a picture's position, it gives the frame's: whole laps of a repeated loop.
    std::int64_t shift = 0;
    /// Is given a frame's position. Without it, all are wanted.
    std::function<bool(std::int64_t)> wants = nullptr;

    [[nodiscard]] bool wants_picture(std::int64_t position) const {
        return !wants || wants(position + shift);
    }
};

/// Pictures of one scene and seed, whose frames are to be handed on in order.
struct FrameSeries {
    /// Its index among the pool's scenes.
    std::size_t scene;
    std::int64_t seed;
    const Selection& selection;
    FrameRange range;
    /// Up to `most_sharers`.
    std::vector<Sharer> sharers = {{scene}};

    [[nodiscard]] bool wants(std::int64_t position) const {
        return std::ranges::any_of(sharers,
                                   [position](const Sharer& each) { return each.wants_picture(position); });
    }

    /// How many cores the work on the finished frames can use, and whether that includes encoding video.
    int consumer_cores = 1;
    bool encodes_video = false;
    FrameType type = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// Where one thread gets its frames. It has one worker of the pool to itself. While drawing is what holds a
/// series back, it borrows idle ones too, and deals the frames among them.
class FrameSource {
public:
    /// The pool must have an idle worker.
    explicit FrameSource(WorkerPool& pool) : pool_(pool), workers_{pool.borrow()} {}
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;
    ~FrameSource();

    /// Waits for one frame. Let go of it before asking for many more: a worker has few buffers.
    std::shared_ptr<const Frame> draw(const FrameRequest& request);
    /// Calls `deliver` with each frame and the index of its sharer in turn, while later ones are being drawn.
    void draw(const FrameSeries& series,
              const std::function<void(std::shared_ptr<const Frame>, std::size_t)>& deliver);

private:
    /// The least busy of the first `wanted` workers that can take an order, if any can. It borrows up to that
    /// many.
    Worker* worker_with_room(std::size_t wanted);
    void wait();
    void give_back_all_but(std::size_t kept);

    WorkerPool& pool_;
    /// The first is its own.
    std::vector<Worker*> workers_;
};

} // namespace seedreel
