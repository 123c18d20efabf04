#pragma once

#include "draw/gl/raster/canvas.hpp"
#include "draw/gl/tessellate/polygons.hpp"

#include <bit>

namespace seedreel::gl {

/// The coordinates of a canvas that holds one tile of the frame. Points are in sixteenths of a pixel from the
/// canvas's top left corner. A shader's planes count steps of the samples' lattice from the canvas's first
/// sample.
struct TileSpace {
    Sampling sampling;
    Rect tile;

    /// Converts a point from the frame's pixels.
    [[nodiscard]] Vec2 point(Vec2 in_frame) const {
        return (in_frame - Vec2{static_cast<double>(tile.left), static_cast<double>(tile.top)}) * 16;
    }

    /// Converts a plane from the frame's coordinates, in which a pixel has `steps` units.
    [[nodiscard]] Plane plane(Plane in_frame, int steps) const {
        const std::int64_t x = (16 * tile.left + sampling.first[0]) * steps / 16;
        const std::int64_t y = (16 * tile.top + sampling.first[1]) * steps / 16;
        const std::int64_t step = sampling.step * steps / 16;
        return {static_cast<Word>(in_frame.base + in_frame.dx * x + in_frame.dy * y),
                static_cast<Word>(in_frame.dx * step), static_cast<Word>(in_frame.dy * step)};
    }

    /// Returns the edge equation of the side that runs between two corners. It is at least 0 for samples
    /// inside a polygon whose corners turn from x towards y.
    [[nodiscard]] Plane side(Vec2 from, Vec2 to) const {
        const int step_bits = std::countr_zero(static_cast<unsigned>(sampling.step));
        const Vec2 first{static_cast<double>(sampling.first[0]), static_cast<double>(sampling.first[1])};
        const Vec2 inward = perpendicular(to - from);
        // A sample right on an edge belongs to the polygon on its right, or below it.
        const bool owns_edge = (inward.x != 0 ? inward.x : inward.y) > 0;
        const auto inside = static_cast<std::int64_t>(dot(inward, first - from)) - (owns_edge ? 0 : 1);
        return {static_cast<Word>(inside >> step_bits), static_cast<Word>(inward.x),
                static_cast<Word>(inward.y)};
    }

    /// Returns the edge equations of a polygon with three or four corners. A triangle's fourth is 0.
    [[nodiscard]] std::array<Plane, 4> sides_of(std::span<const Vec2> corners) const {
        std::array<Plane, 4> edges{};
        for (std::size_t i = 0; i < corners.size(); ++i) {
            edges[i] = side(corners[i], corners[i + 1 == corners.size() ? 0 : i + 1]);
        }
        return edges;
    }

    /// Returns how far a texel's samples reach from its centre along `normal`, plus a margin for the rounding
    /// of corners. The result is multiplied by the length of `normal`.
    [[nodiscard]] double support(Vec2 normal) const {
        const Vec2 spoke{sampling.first[0] - 8.0 * sampling.pitch, sampling.first[1] - 8.0 * sampling.pitch};
        return std::max(std::abs(dot(spoke, normal)), std::abs(cross(spoke, normal))) +
               (std::abs(normal.x) + std::abs(normal.y)) / 8;
    }
};

/// The vertices of one call to Mesa. They make either triangles or wide lines.
struct Vertices {
    /// Pairs of x and y, in 256ths of a texel.
    std::span<const Word> positions;
    /// The attribute words, of which each vertex's begin Shader::Layout::stride after those of the one
    /// before.
    std::span<const Word> attributes;
    /// Three indices for each triangle. There are none for lines, which join the vertices in pairs.
    std::span<const std::uint16_t> indices;
    /// The lines' width in texels, or 0 for triangles.
    int line_width = 0;
};

} // namespace seedreel::gl
