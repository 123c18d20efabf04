#pragma once

#include "draw/gl/raster/canvas.hpp"
#include "draw/gl/tessellate/polygons.hpp"
#include "draw/gl/tessellate/shader.hpp"

#include <span>
#include <vector>

namespace seedreel::gl {

/// Triangles for one shader, in the order of drawing. Mesa covers a texel by its centre alone, so they
/// are wider than their polygons, and carry the true edges for the shader to test each sample against.
class TriangleBatch {
public:
    /// Comes before the first polygon, for a canvas that holds `tile` of the frame.
    void start(const Shader::Layout& layout, const Sampling& sampling, Rect tile);
    void clear();

    /// Covers the samples inside these corners, each of which is moved to the nearest sixteenth of a pixel.
    /// Polygons that share an edge share no sample and leave none out. A quadrilateral, in a layout of four
    /// edges, may be concave or cross itself; then only its larger part counts. Any other is drawn as a fan.
    void add_exact(std::span<const Vec2> corners, const Word* attributes);
    /// Covers whole texels, by their centres. The polygon is convex.
    void add_loose(std::span<const Vec2> corners, const Word* attributes);

    /// A vertex is x and y in 256ths of a texel.
    [[nodiscard]] std::span<const Word> positions() const { return std::span(positions_).first(2 * count_); }
    /// A triangle takes the attributes and edges of its first vertex. The other vertices' are never used, so
    /// they overlap: each vertex's begin `stride` words after the last's.
    [[nodiscard]] std::span<const Word> attributes() const {
        return std::span(attributes_).first(count_ * stride_ + words_);
    }
    static std::size_t stride(const Shader::Layout& layout);
    [[nodiscard]] std::span<const std::uint16_t> indices() const {
        return std::span(indices_).first(index_count_);
    }
    [[nodiscard]] bool is_full() const;

private:
    /// Corners are in sixteenths of a pixel from the canvas's corner.
    void add_triangle(std::array<Vec2, 3> corners, const Word* attributes);
    void add_quadrilateral(std::array<Vec2, 4> at, const Word* attributes);
    void add_covered(std::span<const Vec2> corners, const std::array<Plane, 4>& edges,
                     const Word* attributes);
    [[nodiscard]] Plane side(Vec2 from, Vec2 to) const;
    [[nodiscard]] std::array<Plane, 4> sides_of(std::span<const Vec2> corners) const;
    void add_fan(std::span<const Vec2> corners, const Word* attributes, const std::array<Plane, 4>& edges);

    const Shader::Layout* layout_ = nullptr;
    Sampling sampling_;
    Rect tile_;
    std::size_t words_ = 0;
    std::size_t stride_ = 0;
    /// These have room for a full batch.
    std::vector<Word> positions_;
    std::vector<Word> attributes_;
    std::vector<std::uint16_t> indices_;
    std::size_t count_ = 0;
    std::size_t index_count_ = 0;
};

} // namespace seedreel::gl
