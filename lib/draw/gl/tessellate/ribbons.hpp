#pragma once

#include "draw/gl/tessellate/polygons.hpp"

namespace seedreel::gl {

/// The two ends of a cross-section, which are corners of the pieces before and after it.
using SectionEnds = std::array<Vec2, 2>;

inline std::array<Vec2, 4> corners_between(const SectionEnds& start, const SectionEnds& end) {
    return {start[0], start[1], end[1], end[0]};
}

/// Cuts a ribbon into pieces, in any order. A piece has the index of the section at which it ends.
class RibbonCutter {
public:
    explicit RibbonCutter(const Ribbon& ribbon);

    [[nodiscard]] SectionEnds ends(std::size_t index) const;
    /// The same before a tight bend shortens them, which is quicker to find.
    [[nodiscard]] SectionEnds uncreased_ends(std::size_t index) const;
    /// Returns the inputs that say where the piece's body lies.
    RibbonInputs add_piece(Polygons& polygons, std::size_t index, const std::array<Vec2, 4>& corners) const;

private:
    const Ribbon& ribbon_;
    /// For a smooth ribbon, the shadow's strength at each section on each side.
    std::array<std::vector<double>, 2> shadows_;
};

} // namespace seedreel::gl
