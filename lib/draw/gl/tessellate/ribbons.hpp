#pragma once

#include "draw/gl/tessellate/polygons.hpp"

namespace seedreel::gl {

/// The two end points of a ribbon's cross-section. They are corners of the pieces before and after that
/// section.
using SectionEnds = std::array<Vec2, 2>;

inline std::array<Vec2, 4> corners_between(const SectionEnds& start, const SectionEnds& end) {
    return {start[0], start[1], end[1], end[0]};
}

/// Cuts a ribbon into quadrilateral pieces, which may be asked for in any order. Piece `i` lies between
/// sections `i - 1` and `i`.
class RibbonCutter {
public:
    explicit RibbonCutter(const Ribbon& ribbon);

    /// Returns the end points of a section. On the inside of a tight bend, the section is shortened to end at
    /// the crease.
    [[nodiscard]] SectionEnds ends(std::size_t index) const;
    /// Returns the end points that a section has before any tight bend shortens it. This is faster than
    /// `ends`.
    [[nodiscard]] SectionEnds uncreased_ends(std::size_t index) const;
    /// Adds the polygon for piece `index`, and returns its shader inputs, which say where the piece's body
    /// lies.
    RibbonInputs add_piece(Polygons& polygons, std::size_t index, const std::array<Vec2, 4>& corners) const;

private:
    const Ribbon& ribbon_;
    /// The strength of the shadow at each section, for each of the two sides. It is filled only for a smooth
    /// ribbon.
    std::array<std::vector<double>, 2> shadows_;
};

} // namespace seedreel::gl
