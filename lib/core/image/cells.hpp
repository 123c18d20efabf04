#pragma once

#include "core/image/image.hpp"

namespace seedreel {

/// Returns the columns and rows of the grid cells that cover `area`. The grid starts at the origin, and
/// `area` must have no negative coordinate.
inline Rect cells_covering(Rect area, Size cell) {
    return {area.left / cell.width, area.top / cell.height, (area.right + cell.width - 1) / cell.width,
            (area.bottom + cell.height - 1) / cell.height};
}

} // namespace seedreel
