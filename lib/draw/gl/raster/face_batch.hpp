#pragma once

#include "draw/gl/raster/tile_space.hpp"

namespace seedreel::gl {

/// A batch of the faces of solids, for face.glsl. Each face is drawn as a wide line that covers it, and the
/// shader tests each sample against the face's true edges.
///
/// Most faces are thin. Two triangles would cost twice the setup, and llvmpipe would shade nearly every block
/// of 4x4 texels once for each of them.
class FaceBatch {
public:
    /// Empties the batch, and prepares it for a canvas.
    void start(const TileSpace& space);

    /// Adds a triangle or a convex quadrilateral, whose edges need not be in `inputs` yet. The corners are in
    /// the frame's pixels. They must be snapped, and must turn from x towards y.
    void add(std::span<const Vec2> corners, FaceInputs inputs);

    /// Returns the lines, with one entry for each width that any has.
    [[nodiscard]] std::vector<Vertices> vertices() const;

private:
    /// The widths that lines may have, in texels. Each one that is used costs a call to Mesa. A face that is
    /// wider gets several lines.
    static constexpr std::array widths{2, 3, 4, 5, 6, 8, 10, 13, 16, 24, 32, 48, 64};

    struct Lines {
        std::vector<Word> positions;
        /// The inputs of each line, which take the attributes of two vertices.
        std::vector<Word> attributes;
    };

    void cover(std::span<const Vec2> corners, const FaceInputs& inputs);

    TileSpace space_;
    std::array<Lines, widths.size()> lines_;
};

} // namespace seedreel::gl
