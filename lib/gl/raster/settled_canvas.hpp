#pragma once

#include "gl/raster/rasterizer.hpp"

#include <optional>

namespace seedreel::gl {

/// Keeps a picture of a list's settled shapes, as large as the frame. It draws those that are new, and where
/// one has been retired, it draws again the others that reach there.
class SettledCanvas {
public:
    /// `polygons` is for its own use during `update`.
    SettledCanvas(Rasterizer& rasterizer, Polygons& polygons, const Canvas::Format& format)
        : rasterizer_(rasterizer), polygons_(polygons), format_(format) {}

    /// It must see every frame of a list. Returns the areas that changed.
    std::vector<Rect> update(const DrawList& list);
    /// Null while there is only the background.
    [[nodiscard]] const Canvas* canvas() const { return bounds_.empty() ? nullptr : &*canvas_; }

private:
    /// Forgets the retired shapes, and returns where they were.
    std::vector<Rect> forget_retired(const DrawList& list);
    void repair(const DrawList& list, std::span<const Rect> holes);
    /// Tessellates the shapes at these indices, notes their bounds, and draws them inside each of `clips`.
    void draw(const DrawList& list, std::span<const std::size_t> indices, std::span<const Rect> clips);

    Rasterizer& rasterizer_;
    Polygons& polygons_;
    Canvas::Format format_;
    std::optional<Canvas> canvas_;
    std::uint64_t generation_ = 0;
    /// For each of the list's settled shapes that has been drawn, the pixels that it may cover.
    std::vector<Rect> bounds_;
};

} // namespace seedreel::gl
