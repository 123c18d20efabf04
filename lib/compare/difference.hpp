#pragma once

// The pictures that show people a failed comparison.

#include "compare/comparison.hpp"
#include "report/pictures.hpp"

namespace seedreel {

/// The expected picture in dim grey, with pixels past the tolerance from yellow (slight) to red (large), and
/// those within it in blue. Pixels that only one picture has are magenta, and ignored areas are hatched.
Image difference_image(const Picture& expected, const Picture& actual, const Tolerance& tolerance);

/// Gives a report the pictures of a comparison, if it wants any. `expected` is null if there is none. In the
/// difference, spots that are too small to see have a ring around them.
std::optional<Illustration> illustrate(const ReportPictures& report, std::size_t case_number,
                                       std::optional<std::int64_t> frame, const Picture& actual,
                                       const Picture* expected, Tolerance tolerance);

} // namespace seedreel
