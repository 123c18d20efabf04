#pragma once

#include "formats/png/png_reader.hpp"
#include "params/value.hpp"

namespace seedreel {

struct Tolerance {
    /// By how many levels of 255 a channel may differ.
    int levels = 0;
    /// How many pixels may differ by more.
    std::int64_t max_pixels = 0;
};

/// How two images differ. Alpha counts like any channel; the colour of a wholly clear pixel does not.
struct Comparison {
    Size expected_size;
    Size actual_size;
    Tolerance tolerance;
    /// Pixels that differ by more than the tolerance's levels.
    std::int64_t differing = 0;
    /// The first pixel with the largest difference.
    int worst_levels = 0;
    int worst_x = 0;
    int worst_y = 0;
    /// As "#rrggbbaa", or with four digits a channel if either file has 16 bits.
    std::string worst_expected;
    std::string worst_actual;

    static Comparison of(const Picture& expected, const Picture& actual, Tolerance tolerance);

    [[nodiscard]] bool passes() const {
        return expected_size == actual_size && differing <= tolerance.max_pixels;
    }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Value value() const;
};

/// The expected image in dim grey, with pixels past the tolerance from yellow (slight) to red (large),
/// and those within it in blue. Pixels that only one image has are magenta.
Image difference_image(const Picture& expected, const Picture& actual, Tolerance tolerance);

} // namespace seedreel
