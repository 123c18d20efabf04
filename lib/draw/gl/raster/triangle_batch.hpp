#pragma once

#include "draw/gl/raster/tile_space.hpp"

#include <span>
#include <vector>

namespace seedreel::gl {

/// A batch of triangles for one shader, in drawing order. Mesa decides whether a triangle covers a texel by
/// the texel's centre alone. So the triangles are wider than their polygons, and carry the true edges for the
/// shader to test each sample against.
class TriangleBatch {
public:
    /// Prepares the batch for a shader and a canvas. Call this before adding the first polygon.
    void start(const Shader::Layout& layout, const TileSpace& space);
    void clear();

    /// Adds a polygon that covers exactly the samples inside `corners`, which are first snapped to sixteenths
    /// of a pixel. Polygons that share an edge neither overlap nor leave a gap.
    ///
    /// If the layout has four edges, a quadrilateral may be concave or cross itself. If it crosses itself,
    /// only its larger part is drawn. Any other polygon is drawn as a triangle fan.
    ///
    /// If `visible` has four corners, the samples of a convex quadrilateral that lie outside them may be left
    /// out.
    void add_exact(std::span<const Vec2> corners, const Word* attributes, std::span<const Vec2> visible = {});
    /// Adds a convex polygon with no edge tests. It covers every sample of each texel whose centre is inside
    /// it.
    void add_loose(std::span<const Vec2> corners, const Word* attributes);

    [[nodiscard]] Vertices vertices() const {
        return {std::span(positions_).first(2 * count_),
                std::span(attributes_).first(count_ * stride_ + words_),
                std::span(indices_).first(index_count_)};
    }
    [[nodiscard]] bool is_empty() const { return index_count_ == 0; }
    [[nodiscard]] bool is_full() const;

private:
    /// Adds one triangle. Here and in the other private functions, corners are in sixteenths of a pixel from
    /// the canvas's top left corner. Only those of `visible` are still in the frame's pixels.
    void add_triangle(std::array<Vec2, 3> corners, const Word* attributes);
    void add_quadrilateral(std::array<Vec2, 4> at, std::span<const Vec2> visible, const Word* attributes);
    void add_covered(std::span<const Vec2> corners, const std::array<Plane, 4>& edges,
                     const Word* attributes);
    void add_fan(std::span<const Vec2> corners, const Word* attributes, const std::array<Plane, 4>& edges);

    const Shader::Layout* layout_ = nullptr;
    TileSpace space_;
    std::size_t words_ = 0;
    std::size_t stride_ = 0;
    /// The vertex and index buffers, which `start` sizes for a full batch. `count_` and `index_count_` say
    /// how much of them is in use.
    std::vector<Word> positions_;
    std::vector<Word> attributes_;
    std::vector<std::uint16_t> indices_;
    std::size_t count_ = 0;
    std::size_t index_count_ = 0;
};

} // namespace seedreel::gl
