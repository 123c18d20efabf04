#pragma once

// From the levels of a stamp's cells, once it has been found, to its code.

#include "verify/stamp_reader.hpp"

namespace seedreel {

/// With x along the stamp's rows.
using Luma = Raster<std::uint8_t>;

/// The mean level of the tracks' white cells, from column 0, or of their black ones, from column 1.
double track_level(const Luma& luma, const Placement& placement, int first_column);

/// `due` is the code that the frame has if nothing is amiss.
std::optional<FoundStamp> read_cells(const Luma& luma, const Placement& placement,
                                     const std::optional<StampCode>& due);

} // namespace seedreel
