#pragma once

#include "core/frame.hpp"
#include "draw/draw_list.hpp"
#include "gl/mesa.hpp"

#include <memory>

namespace seedreel {

/// Draws lists into frames, redoing only what changed since the last one. The pixels depend on the
/// list alone. It must be made, used and destroyed on one thread, which has no other.
class Renderer {
public:
    explicit Renderer(const Mesa& mesa);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// `frame` is new, or one that this renderer filled before and that nobody has changed since.
    void draw(const DrawList& list, Frame& frame);
    /// Makes `frame` a patch for a receiver that has this renderer's frame `shown`, or else 0. The list is
    /// opaque, and its sides are even.
    void draw_patch(const DrawList& list, Serial shown, Frame& frame);

private:
    class State;

    std::unique_ptr<gl::Context> context_;
    std::unique_ptr<State> state_;
};

} // namespace seedreel
