#pragma once

#include "check/compare/tolerance.hpp"
#include "check/report/pictures.hpp"
#include "io/image/png_reader.hpp"

namespace seedreel {

/// Returns an image that shows where two pictures differ. It is the expected picture in dim grey, with
/// differences past the tolerance from yellow (slight) to red (large), and those within it in blue. Pixels
/// that only one picture has are magenta, and ignored areas are hatched.
Image difference_image(const Picture& expected, const Picture& actual, const Tolerance& tolerance);

/// Writes the actual, expected and difference pictures for a report, and returns their names. It returns
/// nothing if no report is wanted. `expected` is null if there is no expected picture. In the difference,
/// spots that are too small to see have a ring around them.
std::optional<Illustration> illustrate(const ReportPictures& report, std::size_t case_number,
                                       std::optional<std::int64_t> frame, const Picture& actual,
                                       const Picture* expected, Tolerance tolerance);

/// How two pictures differ, at their full bit depths. Alpha counts like any channel, but the colour of a
/// fully transparent pixel is ignored.
struct Comparison {
    Size expected_size;
    Size actual_size;
    Tolerance tolerance;
    /// The measurements, whose counts are of whole pixels. The similarity covers red, green and blue, and
    /// also alpha if any pixel is not opaque.
    Measures measures;

    /// The smallest rectangle around the pixels that differ, and the sum of their differences in levels.
    Rect differing_area;
    double summed_levels = 0;
    /// How many pixels passed only because the tolerance allows antialiasing.
    std::int64_t antialiased = 0;

    /// The largest difference at any pixel, in 8-bit levels. `worst_x` and `worst_y` locate the first pixel
    /// that has it.
    std::int64_t worst_levels = 0;
    int worst_x = 0;
    int worst_y = 0;
    /// The two colours of the worst pixel, as "#rrggbbaa". There are four digits a channel if either file has
    /// 16 bits, and a list of numbers if either has floats.
    std::string worst_expected;
    std::string worst_actual;

    /// Returns a comparison that records only the two sizes, with no differing pixels.
    static Comparison of_sizes(Size expected, Size actual, const Tolerance& tolerance);
    static Comparison of(const Picture& expected, const Picture& actual, const Tolerance& tolerance);
    /// Compares two pictures pixel by pixel, and also measures their PSNR and SSIM and any loss of colour or
    /// alpha.
    static Comparison measured(const Picture& expected, const Picture& actual, const Tolerance& tolerance);

    [[nodiscard]] bool passes() const { return expected_size == actual_size && tolerance.accepts(measures); }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Value value() const;
};

/// Returns the largest difference in any channel between two pictures at one pixel. It is in 8-bit levels and
/// rounded up, so that even the smallest difference is at least 1.
std::int64_t levels_apart(const Picture& expected, const Picture& actual, int x, int y);

} // namespace seedreel
