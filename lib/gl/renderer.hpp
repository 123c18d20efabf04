#pragma once

#include "draw/draw_list.hpp"
#include "gl/context/mesa.hpp"
#include "image/change_map.hpp"
#include "image/raster.hpp"

#include <memory>

namespace seedreel {

/// An image to draw in, and which of its renderer's frames it holds already.
struct RenderTarget {
    MutableImageView image;
    /// 0 for none.
    Serial serial = 0;
};

/// Turns draw lists into pixels through Mesa, redoing only what changed. The pixels depend on the list alone.
/// It owns a GL context, so it must be made, used and destroyed on one thread.
class Renderer {
public:
    explicit Renderer(const Mesa& mesa);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Brings the target, which has the list's size, up to date. Alpha is straight, except in a matte.
    /// The map that it returns lasts until the next call.
    const ChangeMap& draw(const DrawList& list, RenderTarget& target);

    /// Of the latest frame, if its list kept depths: one over each pixel's distance, and 0 where there is no
    /// solid.
    [[nodiscard]] const Raster<float>& nearness() const;

    /// Draws the shapes of another list, and keeps nothing of it. Alpha is premultiplied.
    void draw_once(const DrawList& list, MutableImageView image);

private:
    class State;
    std::unique_ptr<gl::Context> context_;
    std::unique_ptr<State> state_;
};

} // namespace seedreel
