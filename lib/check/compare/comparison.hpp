#pragma once

#include "check/compare/tolerance.hpp"
#include "check/report/pictures.hpp"
#include "io/image/png_reader.hpp"

namespace seedreel {

// The pictures that show people a failed comparison.

/// The expected picture in dim grey, with pixels past the tolerance from yellow (slight) to red (large), and
/// those within it in blue. Pixels that only one picture has are magenta, and ignored areas are hatched.
Image difference_image(const Picture& expected, const Picture& actual, const Tolerance& tolerance);

/// Gives a report the pictures of a comparison, if it wants any. `expected` is null if there is none. In the
/// difference, spots that are too small to see have a ring around them.
std::optional<Illustration> illustrate(const ReportPictures& report, std::size_t case_number,
                                       std::optional<std::int64_t> frame, const Picture& actual,
                                       const Picture* expected, Tolerance tolerance);

/// How two pictures differ, at their own depths. Alpha counts like any channel; the colour of a wholly clear
/// pixel does not.
struct Comparison {
    Size expected_size;
    Size actual_size;
    Tolerance tolerance;
    /// It counts pixels. Its similarity is over red, green and blue, and alpha if any pixel is not opaque.
    Measures measures;

    /// The first pixel with the largest difference.
    std::int64_t worst_levels = 0;
    int worst_x = 0;
    int worst_y = 0;
    /// As "#rrggbbaa"; with four digits a channel if either file has 16 bits; or as a list of floats.
    std::string worst_expected;
    std::string worst_actual;

    /// Before any pixel is found to differ.
    static Comparison of_sizes(Size expected, Size actual, const Tolerance& tolerance);
    static Comparison of(const Picture& expected, const Picture& actual, const Tolerance& tolerance);
    /// The same, and their similarity too.
    static Comparison measured(const Picture& expected, const Picture& actual, const Tolerance& tolerance);

    [[nodiscard]] bool passes() const { return expected_size == actual_size && tolerance.accepts(measures); }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Value value() const;
};

/// The largest difference of any channel at a pixel of both pictures. It is in levels of 255 and rounded up,
/// so that no difference counts as none.
std::int64_t levels_apart(const Picture& expected, const Picture& actual, int x, int y);

} // namespace seedreel
