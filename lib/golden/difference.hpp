#pragma once

// The pictures that show people a failed comparison.

#include "golden/comparison.hpp"

namespace seedreel {

/// The expected picture in dim grey, with pixels past the tolerance from yellow (slight) to red (large), and
/// those within it in blue. Pixels that only one picture has are magenta, and ignored areas are hatched.
Image difference_image(const Picture& expected, const Picture& actual, const Tolerance& tolerance);

/// For a report: adds "-actual.png" to the path, and with an expected picture also "-expected.png" and
/// "-difference.png". In that one, differences that are too small to see have a ring around them.
void write_report_pictures(const Path& start, const Picture& actual, const Picture* expected = nullptr,
                           Tolerance tolerance = {});

/// Whether that could give a file this name.
bool is_report_picture_name(const std::string& name);

} // namespace seedreel
